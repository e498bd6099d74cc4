package dev.runnerprobe.transport;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a script on this machine. */
public record LocalTransport(Path folder, Map<String, String> environment, Progress progress)
    implements Transport {
  public static final String NAME = "local";

  @Override
  public List<Capture> run(RemoteScript script) throws InterruptedException {
    ShellCapture shell = new ShellCapture(NAME, NAME);
    if (script.limit().isOver()) {
      return List.of(shell.tooLate());
    }
    try {
      Subprocess.Result result =
          new Subprocess(List.of("bash", "-s"), folder, environment)
              .run(script.text(), script.timeLeft(), shell.listener(script, progress));
      return List.of(shell.of(result, script));
    } catch (IOException e) {
      return List.of(shell.noBash(e.getMessage()));
    }
  }

  @Override
  public String describe(RemoteScript script) {
    return "Would run on this machine: " + script.what() + "\n";
  }
}
