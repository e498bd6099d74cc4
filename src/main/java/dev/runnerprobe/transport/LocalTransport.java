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
  public List<Capture> run(Errand errand) throws InterruptedException {
    Reception reception = new Reception(NAME, NAME);
    if (errand.limit().isOver()) {
      return List.of(reception.tooLate());
    }
    try {
      Subprocess.Result result =
          new Subprocess(List.of("bash", "-s"), folder, environment)
              .run(errand.script(), errand.timeLeft(), reception.listener(errand, progress));
      return List.of(reception.of(result, errand));
    } catch (IOException e) {
      return List.of(reception.noBash(e.getMessage()));
    }
  }

  @Override
  public String describe(Errand errand) {
    return "Would run on this machine: " + errand.what() + "\n";
  }
}
