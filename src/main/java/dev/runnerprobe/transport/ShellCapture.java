package dev.runnerprobe.transport;

import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.Durations;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.output.TeeOutputStream;
import org.jspecify.annotations.Nullable;

/** Makes a target's capture from the output of its bash. */
record ShellCapture(String target, TransportKind transport, RemoteScript script) {
  Capture of(Subprocess.Result result) {
    if (result.timedOut()) {
      return capture(
          result.out(),
          FindingKind.RUN_TIMEOUT.found(
              "The script did not end within " + Durations.format(script.timeouts().total()) + ".",
              null,
              "Raise --timeout."));
    }
    if (result.out().isBlank()) {
      return capture(
          "",
          FindingKind.JOB_FAILED.found(
              "The probe printed nothing.",
              result.err().lines().findFirst().orElse("exit code " + result.exitCode()),
              "Check that bash works, and what BASH_ENV runs."));
    }
    return capture(result.out());
  }

  /** Takes the script's output as it comes. */
  OutputStream listener(Progress progress) {
    return new TeeOutputStream(
        script.buffers().create(transport, target), new ProgressMarkers(target, script, progress));
  }

  Capture tooLate() {
    return capture(
        "",
        FindingKind.RUN_TIMEOUT.found(
            "The time of --timeout was over before this target was started.",
            null,
            "Raise --timeout."));
  }

  Capture noBash(@Nullable String evidence) {
    return capture(
        "",
        FindingKind.NO_BASH.found(
            "The probe could not start bash.",
            evidence,
            "Install bash 3.2 or later, and put it on the PATH."));
  }

  /** With no text, the target counts as not reached. */
  Capture capture(String text, Finding... findings) {
    return Capture.of(
        Origin.of(target, transport).at(script.clock().instant()), text, List.of(findings));
  }
}
