package dev.runnerprobe.app.probe;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.report.Facts;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.MachineEntry.Note;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Timeouts;
import dev.runnerprobe.transport.actions.JobRefusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Probes single runners, with the canary, and says of each whether its machine is broken. */
public final class RunnerProbes {
  private static final int FULL_PERCENT = 80;

  /** Errors that say what a machine is for, and not that it is broken. */
  private static final Set<FindingKind> NO_FAULT =
      Set.of(
          FindingKind.NO_PROFILE_FITS,
          FindingKind.PROFILE_MISMATCH,
          FindingKind.CUDA_MAJORS_MIXED,
          FindingKind.LOGIN_NODE,
          FindingKind.JOB_WITHOUT_GPU);

  private static final Set<String> FAULTS =
      Stream.of(FindingKind.values())
          .filter(kind -> kind.subject() == FindingKind.Subject.MACHINE && !NO_FAULT.contains(kind))
          .map(FindingKind::id)
          .collect(Collectors.toSet());

  private final Prober prober;
  private final ProbeRequest request;

  /**
   * One runner to probe.
   *
   * @param id its own, since a repository's runner and its organization's may have the same name
   * @param target its name, or a label that only it has
   * @param labels its own, which say what it should have
   */
  public record Wanted(long id, String runner, String target, List<String> labels) {}

  /** What a probe shows. */
  public enum State {
    HEALTHY,
    BROKEN,
    /** It answered with no error, but not in full. */
    UNSURE,
    NOT_REACHED
  }

  /** A runner's state, and why, in sentences. */
  public record Outcome(State state, String why) {}

  /** Throws {@code InputException} for bad settings. */
  public RunnerProbes(
      @Nullable String workflow, @Nullable String ref, Timeouts timeouts, CommandContext context) {
    this.prober = new Prober(context);
    this.request =
        new ProbeRequest(
            List.of(), true, false, List.of(), null, workflow, ref, Map.of(), null, true, timeouts);
  }

  /**
   * The outcome for each runner's id. A probe tells machines apart by name, so namesakes take
   * turns.
   */
  public Map<Long, Outcome> probe(List<Wanted> runners) throws InterruptedException {
    Map<Long, Outcome> outcomes = new HashMap<>();
    while (true) {
      Set<String> names = new HashSet<>();
      List<Wanted> turn =
          runners.stream()
              .filter(each -> !outcomes.containsKey(each.id()) && names.add(each.runner()))
              .toList();
      if (turn.isEmpty()) {
        return outcomes;
      }
      outcomes.putAll(probeAtOnce(turn));
    }
  }

  private Map<Long, Outcome> probeAtOnce(List<Wanted> runners) throws InterruptedException {
    Map<Long, Outcome> outcomes = new HashMap<>();
    List<String> targets = runners.stream().map(Wanted::target).toList();

    List<Capture> captures =
        prober.run(request.withLabels(targets), 1).stream().flatMap(List::stream).toList();
    for (Wanted wanted : runners) {
      List<Sample> samples =
          captures.stream()
              .filter(each -> each.origin().target().equals(wanted.target()))
              .map(Sample::of)
              .toList();
      outcomes.put(
          wanted.id(),
          samples.stream()
              .filter(sample -> wanted.runner().equals(sample.origin().runnerName()))
              .findFirst()
              .map(sample -> judge(sample, wanted.labels()))
              .orElseGet(() -> new Outcome(State.NOT_REACHED, reason(samples))));
    }
    return outcomes;
  }

  private Outcome judge(Sample sample, List<String> labels) {
    Machine machine = sample.machine();
    if (machine == null) {
      return sample.unjudged().findings().stream()
          .filter(note -> JobRefusal.isMachinesFault(note.message()))
          .findFirst()
          .map(note -> new Outcome(State.BROKEN, describe(note) + " " + note.fix()))
          .orElseGet(() -> new Outcome(State.UNSURE, reason(List.of(sample))));
    }
    List<@Nullable String> judgedAs =
        new ArrayList<>(labels.stream().filter(prober.reports()::runsOnItsRunner).toList());
    if (judgedAs.isEmpty()) {
      judgedAs.add(null);
    }
    List<MachineEntry> nodes =
        judgedAs.stream()
            .map(label -> prober.reports().node(sample.origin(), machine, label, List.of()))
            .toList();
    List<Note> notes = nodes.stream().flatMap(node -> node.findings().stream()).toList();
    Facts facts = nodes.get(0).facts();
    Set<String> shown = new HashSet<>();
    List<Note> errors =
        notes.stream()
            .filter(note -> FAULTS.contains(note.id()) && (note.isError() || isLeak(note, facts)))
            .filter(note -> shown.add(note.id()))
            .toList();
    if (!errors.isEmpty()) {
      return new Outcome(
          State.BROKEN,
          errors.stream().limit(3).map(RunnerProbes::describe).collect(Collectors.joining(" "))
              + " "
              + errors.get(0).fix());
    }
    boolean noCanary = facts.canary() != null && facts.canary().status().equals("skipped");
    return notes.stream()
        .filter(
            note ->
                note.id().equals(FindingKind.TRANSCRIPT_CUT.id()) || (noCanary && isInUse(note)))
        .findFirst()
        .map(note -> new Outcome(State.UNSURE, describe(note)))
        .orElse(new Outcome(State.HEALTHY, "A probe found no error."));
  }

  /** The runner has no job but the probe, so no job of its own can use GPUs that are all full. */
  private static boolean isLeak(Note note, Facts facts) {
    return isInUse(note)
        && facts.gpus() != null
        && facts.gpus().stream().allMatch(RunnerProbes::isFull);
  }

  private static boolean isInUse(Note note) {
    return note.id().equals(FindingKind.GPU_IN_USE.id()) && note.isWarning();
  }

  private static boolean isFull(Facts.Device gpu) {
    Long used = gpu.memoryUsedMib();
    Long total = gpu.memoryTotalMib();
    return used != null
        && total != null
        && used * 100 >= total * FULL_PERCENT
        && !Objects.equals(gpu.migMode(), "Enabled");
  }

  private static String describe(Note note) {
    return note.message() + " [" + note.id() + "]";
  }

  private static String reason(List<Sample> samples) {
    return samples.stream()
        .flatMap(sample -> sample.findings().stream())
        .findFirst()
        .map(finding -> finding.message() + " " + finding.fix())
        .orElse("Another runner took the probe's job.");
  }
}
