package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.advice.Assessment;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.parse.MachineReader;
import dev.runnerprobe.report.CheckResult;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Origin;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One capture, read.
 *
 * @param machine null where the target did not answer, or its output shows none
 * @param remarks what its transport had to say
 */
record Sample(
    Origin origin, Capture.Outcome outcome, @Nullable Machine machine, List<Finding> findings) {
  private static final int LOG_LINES = 50;

  static Sample of(Capture capture, Instant now) {
    boolean hasOutput = capture.outcome() == Capture.Outcome.ANSWERED && capture.job() == null;
    Machine machine = null;
    String why = "The output shows no machine.";
    try {
      machine = hasOutput ? MachineReader.read(capture.text()) : null;
    } catch (InputException e) {
      why = "The output cannot be read: " + e.getMessage();
    }
    if (machine != null && capture.pod() != null) {
      machine = capture.pod().view(machine);
    }
    boolean refused = machine == null && has(capture, FindingKind.JOB_REFUSED);
    Capture.Outcome outcome = refused ? Capture.Outcome.UNREACHABLE : capture.outcome();
    Severity severity =
        switch (outcome) {
          case ANSWERED -> Severity.WARNING;
          case BUSY -> Severity.INFO;
          case UNREACHABLE -> Severity.ERROR;
        };
    List<Finding> findings = new ArrayList<>();
    for (Finding finding : capture.findings()) {
      findings.add(finding.kind() == FindingKind.JOB_REFUSED ? finding : finding.at(severity));
    }
    if (hasOutput && machine == null && !refused) {
      findings.add(FindingKind.NO_MACHINE_OUTPUT.found(why, null, noMachineFix(capture)));
    }
    Origin origin =
        new Origin(
            capture.target(),
            capture.transport(),
            capture.runnerName(),
            capture.runUrl(),
            null,
            outcome == Capture.Outcome.ANSWERED
                ? requireNonNullElse(capture.receivedAt(), now)
                : null);
    return new Sample(origin, outcome, machine, findings);
  }

  private static String noMachineFix(Capture capture) {
    if (capture.pod() != null) {
      return "Check that the image's bash works, and that nothing else writes to the pod's log.";
    }
    return has(capture, FindingKind.JOB_FAILED)
        ? "Fix what made the job fail, and probe again."
        : "Use our probe (runnerprobe init), or have the workflow print nvidia-smi to its log.";
  }

  private static boolean has(Capture capture, FindingKind kind) {
    return capture.findings().stream().anyMatch(each -> each.kind() == kind);
  }

  MachineEntry unjudged() {
    String status =
        switch (outcome) {
          case ANSWERED -> MachineEntry.WARNING;
          case BUSY -> MachineEntry.BUSY;
          case UNREACHABLE -> MachineEntry.UNREACHABLE;
        };
    return MachineEntry.unjudged(origin, status, findings);
  }

  /** The node for a user's own Job, which tells nothing of the machine. */
  MachineEntry withJob(Capture.JobVerdict job, String log) {
    List<String> lines = log.lines().toList();
    boolean passed = job.failure() == null;
    return MachineEntry.unjudged(
            origin, findings.isEmpty() ? MachineEntry.OK : MachineEntry.WARNING, findings)
        .checked(
            List.of(
                new CheckResult(
                    job.name(),
                    passed ? CheckResult.PASSED : CheckResult.FAILED,
                    null,
                    null,
                    null,
                    job.failure(),
                    null,
                    null,
                    List.of(),
                    List.of(),
                    lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()))));
  }

  /** Its node, which also says how many of the target's samples gave no machine. */
  MachineEntry judged(Assessment assessment, List<Sample> all) {
    List<Finding> notes = new ArrayList<>(findings);
    List<Sample> missing = all.stream().filter(sample -> sample.machine == null).toList();
    if (!missing.isEmpty()) {
      notes.add(
          new Finding(
              FindingKind.SAMPLES_MISSING,
              missing.stream().allMatch(sample -> sample.outcome == Capture.Outcome.BUSY)
                  ? Severity.INFO
                  : Severity.WARNING,
              missing.size()
                  + " of "
                  + all.size()
                  + " samples gave no answer, so a machine may have been missed.",
              missing.stream()
                  .flatMap(sample -> sample.findings.stream())
                  .map(Finding::message)
                  .findFirst()
                  .orElse(null),
              "Probe the label again."));
    }
    return MachineEntry.judged(origin, requireNonNull(machine), assessment, notes);
  }
}
