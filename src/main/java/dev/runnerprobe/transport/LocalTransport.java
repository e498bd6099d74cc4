package dev.runnerprobe.transport;

import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a script on this machine. */
public record LocalTransport(
    RemoteScript script, Path folder, Map<String, String> environment, Progress progress)
    implements Transport {
  /** The name of the one target. */
  public static final String TARGET = "local";

  @Override
  public List<Capture> run() throws InterruptedException {
    ShellCapture shell = new ShellCapture(TARGET, TransportKind.LOCAL, script);
    if (script.limit().isOver()) {
      return List.of(shell.tooLate());
    }
    try {
      Subprocess.Result result =
          new Subprocess(List.of("bash", "-s"), folder, environment)
              .run(script.text(), script.timeLeft(), shell.listener(progress));
      return List.of(shell.of(result));
    } catch (IOException e) {
      return List.of(shell.noBash(e.getMessage()));
    }
  }

  @Override
  public String describe() {
    return "Would run on this machine: " + script.what() + "\n";
  }
}
