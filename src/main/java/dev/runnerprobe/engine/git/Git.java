package dev.runnerprobe.engine.git;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs git in one repository, with no hooks and no upkeep.
 *
 * @param settings each as {@code NAME=VALUE}
 * @param variables these take precedence over the environment
 */
public record Git(
    Path folder,
    Map<String, String> environment,
    List<String> settings,
    Map<String, String> variables) {
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final int OUTPUT_LIMIT = 16 << 20;

  private static final List<String> SETTINGS =
      List.of(
          "core.hooksPath=/dev/null",
          "core.fsmonitor=false",
          "core.quotePath=true",
          "core.safecrlf=false",
          "gc.auto=0",
          "maintenance.auto=false",
          "safe.bareRepository=all",
          "submodule.recurse=false");

  /** One that speaks no protocol but local files. */
  public Git(Path folder, Map<String, String> environment) {
    this(
        folder,
        environment,
        SETTINGS,
        Map.of("GIT_ALLOW_PROTOCOL", "file", "GIT_LFS_SKIP_SMUDGE", "1"));
  }

  public Git in(Path other) {
    return new Git(other, environment, settings, variables);
  }

  Git with(List<String> moreSettings, Map<String, String> moreVariables) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(moreVariables);
    return new Git(
        folder, environment, Stream.concat(settings.stream(), moreSettings.stream()).toList(), all);
  }

  /** One that may reach servers, and gives up on a silent one. It asks the user nothing. */
  Git online() {
    return new Git(folder, environment, settings, Map.of())
        .with(
            List.of("http.lowSpeedLimit=1", "http.lowSpeedTime=120"),
            Map.of("GIT_TERMINAL_PROMPT", "0", "GCM_INTERACTIVE", "never", "LC_ALL", "C"));
  }

  public String run(String... arguments) throws IOException, InterruptedException {
    return feed("", List.of(arguments));
  }

  /** The answer, or the empty string where git has none. */
  public String ask(String... arguments) throws IOException, InterruptedException {
    Subprocess.Result result = start("", List.of(arguments), LIMIT);
    return result.succeeded() ? result.out().strip() : "";
  }

  public String feed(String input, List<String> arguments)
      throws IOException, InterruptedException {
    Subprocess.Result result = start(input, arguments, LIMIT);
    if (!result.succeeded()) {
      String reason = result.timedOut() ? "it did not end in time" : result.err().strip();
      throw new IOException("git %s failed in %s: %s".formatted(arguments.get(0), folder, reason));
    }
    if (result.out().length() >= OUTPUT_LIMIT) {
      throw new IOException(folder + " has too many files: git's list of them is over 16 MiB");
    }
    return result.out();
  }

  Subprocess.Result start(String input, List<String> arguments, Duration limit)
      throws IOException, InterruptedException {
    Map<String, String> all = new HashMap<>(environment);
    GitVariables.removeFrom(all);
    all.put("GIT_OPTIONAL_LOCKS", "0");
    all.put("GIT_NO_LAZY_FETCH", "1");
    all.put("GIT_CEILING_DIRECTORIES", String.valueOf(folder.toRealPath().getParent()));
    all.putAll(variables);
    List<String> command = new ArrayList<>(List.of("git"));
    settings.forEach(setting -> command.addAll(List.of("-c", setting)));
    command.addAll(arguments);
    try {
      return new Subprocess(command, folder, all).run(input, limit);
    } catch (IOException notStarted) {
      throw new IOException(
          "checking out a repository needs git: " + notStarted.getMessage(), notStarted);
    }
  }
}
