package dev.runnerprobe.transport;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.probe.ProbeScript;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Runs a script through the system's own ssh, so that all of the user's settings apply.
 *
 * @param inAction whether this is the Docker action's container
 */
public record SshTransport(
    RemoteScript script,
    List<String> hosts,
    Path folder,
    Map<String, String> environment,
    Progress progress,
    boolean inAction)
    implements Transport {

  /**
   * sshd starts to drop connections at ten unauthenticated ones, and hosts may share a jump host.
   */
  static final int AT_ONCE = 8;

  private static final int SSH_FAILED = 255;
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(20);
  private static final Duration TIME_TO_END = Duration.ofSeconds(5);

  /** ssh may paste a host into a ProxyCommand, so it holds nothing that a shell would act on. */
  private static final Pattern HOST =
      Pattern.compile("[\\p{L}\\p{N}_:\\[][\\p{L}\\p{N}_.:%@+=/\\[\\]-]*");

  /** Throws {@link InputException} for what is not a host. */
  public SshTransport {
    for (String host : hosts) {
      if (!HOST.matcher(host).matches() || host.contains("@-") || host.contains("//-")) {
        throw new InputException(
            "--ssh '%s' is not a host: give a name, user@name or ssh://user@name:port, and put options in ~/.ssh/config"
                .formatted(host));
      }
    }
    hosts = hosts.stream().distinct().toList();
  }

  @Override
  public List<Capture> run() throws InterruptedException {
    List<Callable<Capture>> tasks =
        hosts.stream().<Callable<Capture>>map(host -> () -> runOn(host)).toList();
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<Capture> captures = new ArrayList<>();
      for (Future<Capture> result : pool.invokeAll(tasks)) {
        captures.add(result.get());
      }
      return captures;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      pool.shutdown();
      pool.awaitTermination(TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public String describe() {
    return hosts.stream()
        .map(
            host ->
                "Would run on %s: %s\n  %s\n"
                    .formatted(host, script.what(), String.join(" ", command(host))))
        .collect(joining());
  }

  private Capture runOn(String host) throws InterruptedException {
    ShellCapture shell = new ShellCapture(host, TransportKind.SSH, script);
    if (script.limit().isOver()) {
      return shell.tooLate();
    }
    Subprocess.Result result;
    try {
      result =
          new Subprocess(command(host), folder, withoutPrompts())
              .run(script.text(), script.timeLeft(), shell.listener(progress));
    } catch (IOException e) {
      return shell.capture("", SshFailure.noClient(e));
    }
    // A login script may print a greeting, which is not an answer.
    String text = ProbeScript.hasStartedIn(result.out()) ? result.out() : "";
    if (result.exitCode() == SSH_FAILED) {
      return shell.capture(text, SshFailure.of(host, result.err(), !text.isEmpty(), inAction));
    }
    if (!text.isEmpty() || result.timedOut()) {
      return shell.of(
          new Subprocess.Result(result.exitCode(), result.timedOut(), text, result.err()));
    }
    String said = SshFailure.lastMessage(result.out() + "\n" + result.err());
    return said.matches("(?i).*bash.*(not found|no such file).*")
        ? shell.noBash(said)
        : shell.capture("", SshFailure.noShell(host, said));
  }

  private List<String> command(String host) {
    long seconds = Math.min(TIME_TO_CONNECT.toSeconds(), script.timeouts().queue().toSeconds());
    return List.of(
        "ssh",
        "-T",
        "-oBatchMode=yes",
        "-oConnectTimeout=" + Math.max(1, seconds),
        "-oServerAliveInterval=15",
        // An entry made for logging in may name a command, and ports that a login already holds.
        "-oRemoteCommand=none",
        "-oClearAllForwardings=yes",
        "--",
        host,
        "exec bash -s");
  }

  /** BatchMode does not reach the ssh that connects to a jump host; this answers its prompts. */
  private Map<String, String> withoutPrompts() {
    Map<String, String> quiet = new HashMap<>(environment);
    quiet.put("SSH_ASKPASS", "false");
    quiet.put("SSH_ASKPASS_REQUIRE", "force");
    return quiet;
  }
}
