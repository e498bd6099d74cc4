package dev.runnerprobe.transport;

import dev.runnerprobe.probe.ProbeScript;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs the probe on this machine. */
public final class LocalTransport {
  public static final String NAME = "local";

  private LocalTransport() {}

  public static Capture probe(
      boolean canary, Duration timeout, Path folder, Map<String, String> environment)
      throws InterruptedException {
    Subprocess.Result result;
    try {
      result =
          new Subprocess(List.of("bash", "-s"), folder, environment)
              .run(ProbeScript.text(canary), timeout);
    } catch (IOException e) {
      return capture(
          "",
          new Capture.Remark(
              "no-bash",
              "The probe could not start bash.",
              e.getMessage(),
              "Install bash 3.2 or later, and put it on the PATH."));
    }
    if (result.timedOut()) {
      return capture(
          result.out(),
          new Capture.Remark(
              "run-timeout",
              "The probe did not end within " + Durations.format(timeout) + ".",
              null,
              "Raise --timeout."));
    }
    if (result.out().isBlank()) {
      String said = result.err().lines().findFirst().orElse("exit code " + result.exitCode());
      return capture(
          "",
          new Capture.Remark(
              "job-failed",
              "The probe printed nothing.",
              said,
              "Check that bash works, and what BASH_ENV runs."));
    }
    return capture(result.out());
  }

  private static Capture capture(String text, Capture.Remark... remarks) {
    Capture.Outcome outcome =
        text.isBlank() ? Capture.Outcome.UNREACHABLE : Capture.Outcome.ANSWERED;
    return new Capture(NAME, NAME, outcome, text, null, null, List.of(remarks));
  }
}
