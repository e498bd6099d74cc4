package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.runnerprobe.advice.Assessment;
import dev.runnerprobe.advice.Health;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FitResult;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One machine's entry in a report.
 *
 * @param runners the runners behind the target; null where it is no runner label
 * @param lastKnown in a fleet's report, on a target's first node, where earlier runs knew more than
 *     this one shows
 * @param listed true where {@code fleet} took the label from the runner list
 * @param checks only where test cases or a Job were run
 */
public record MachineEntry(
    String target,
    String transport,
    @Nullable String runnerName,
    @Nullable String runUrl,
    @Nullable String file,
    @Nullable String probedAt,
    String status,
    Facts facts,
    List<Note> findings,
    List<ProfileFit> profiles,
    @Nullable String recommended,
    @Nullable HealthChecks health,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<RunnerState> runners,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Snapshot lastKnown,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean listed,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<CheckResult> checks) {

  public static final String OK = "ok";
  public static final String WARNING = "warning";
  public static final String ERROR = "error";
  public static final String BUSY = "busy";
  public static final String UNREACHABLE = "unreachable";

  public MachineEntry {
    facts = requireNonNullElse(facts, Facts.of(Machine.UNKNOWN));
    findings = Lists.clean(findings);
    profiles = Lists.clean(profiles);
  }

  /** A finding. */
  public record Note(
      String id, String severity, String message, @Nullable String evidence, String fix) {
    public static final Comparator<Note> WORST_FIRST =
        Comparator.comparing(note -> note.isError() ? 0 : note.isWarning() ? 1 : 2);

    public static Note of(Finding finding) {
      return new Note(
          finding.id(),
          finding.severity().id(),
          finding.message(),
          finding.evidence(),
          finding.fix());
    }

    public boolean isError() {
      return severity.equals(ERROR);
    }

    public boolean isWarning() {
      return severity.equals(WARNING);
    }
  }

  /**
   * A candidate's fit.
   *
   * @param basis null, as is {@code use}, in a report of 0.1.0
   */
  public record ProfileFit(
      String name,
      @Nullable String vendor,
      String fit,
      boolean measured,
      String reason,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String basis,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> use) {
    public boolean isCpu() {
      return Vendor.CPU.id().equals(vendor);
    }

    public boolean isIncompatible() {
      return Fit.INCOMPATIBLE.id().equals(fit);
    }

    static ProfileFit of(Assessment.Judged judged) {
      FitResult verdict = judged.verdict();
      return new ProfileFit(
          judged.name(),
          Objects.toString(judged.vendor(), null),
          verdict.fit().id(),
          verdict.measured(),
          verdict.reason(),
          judged.basis().id(),
          judged.use());
    }
  }

  /** The health checks by how they came out. */
  public record HealthChecks(List<String> passed, List<String> flagged, List<String> unknown) {
    public static HealthChecks of(Health health) {
      return new HealthChecks(
          health.checks(Health.Status.PASSED),
          health.checks(Health.Status.FLAGGED),
          health.checks(Health.Status.UNKNOWN));
    }
  }

  /** A machine that was judged. The transport's findings join those of the assessment. */
  public static MachineEntry judged(
      Origin origin, Machine machine, Assessment assessment, List<Finding> transportFindings) {
    List<Note> notes =
        Stream.concat(transportFindings.stream(), assessment.findings().stream())
            .sorted(Comparator.comparing(Finding::severity).reversed())
            .map(Note::of)
            .toList();
    return of(origin, status(assessment, notes), machine, notes, assessment);
  }

  private static String status(Assessment assessment, List<Note> notes) {
    return worst(notes, assessment.recommended() == null ? WARNING : OK);
  }

  private static String worst(List<Note> notes, String otherwise) {
    return notes.stream().anyMatch(Note::isError)
        ? ERROR
        : notes.stream().anyMatch(Note::isWarning) ? WARNING : otherwise;
  }

  /** This stored entry, judged anew. The machine is null where its facts stay as they are. */
  public MachineEntry rejudged(
      @Nullable Machine changed,
      Assessment assessment,
      List<Note> notes,
      @Nullable HealthChecks healthNow) {
    return new MachineEntry(
        target,
        transport,
        runnerName,
        runUrl,
        file,
        probedAt,
        status(assessment, notes),
        changed == null ? facts : Facts.of(changed),
        notes,
        assessment.profiles().stream().map(ProfileFit::of).toList(),
        assessment.recommended(),
        healthNow,
        runners,
        null,
        listed,
        null);
  }

  /** A target with no machine to judge, and the reasons for that. */
  public static MachineEntry unjudged(Origin origin, String status, List<Finding> reasons) {
    return of(origin, status, Machine.UNKNOWN, reasons.stream().map(Note::of).toList(), null);
  }

  private static MachineEntry of(
      Origin origin,
      String status,
      Machine machine,
      List<Note> notes,
      @Nullable Assessment assessment) {
    return new MachineEntry(
        origin.target(),
        origin.transport().id(),
        origin.runnerName(),
        origin.runUrl(),
        origin.file(),
        origin.probedAt() == null ? null : Report.timeStamp(origin.probedAt()),
        status,
        Facts.of(machine),
        notes,
        assessment == null
            ? List.of()
            : assessment.profiles().stream().map(ProfileFit::of).toList(),
        assessment == null ? null : assessment.recommended(),
        assessment == null ? null : HealthChecks.of(assessment.health()),
        origin.runners(),
        null,
        null,
        null);
  }

  /** A node that has only these facts. */
  static MachineEntry ofFacts(Facts facts) {
    return new MachineEntry(
        "",
        TransportKind.FILE.id(),
        null,
        null,
        null,
        null,
        OK,
        facts,
        List.of(),
        List.of(),
        null,
        null,
        null,
        null,
        null,
        null);
  }

  MachineEntry withLastKnown(@Nullable Snapshot known) {
    return with(runnerName, status, findings, runners, known, listed, checks);
  }

  MachineEntry asListed() {
    return with(runnerName, status, findings, runners, lastKnown, true, checks);
  }

  public MachineEntry checked(List<CheckResult> results) {
    return with(runnerName, status, findings, runners, lastKnown, listed, results);
  }

  public MachineEntry withRunners(List<RunnerState> others) {
    return with(runnerName, status, findings, others, lastKnown, listed, checks);
  }

  /** For showing several machines that agree as one. */
  public MachineEntry withRunnerName(String names) {
    return with(names, status, findings, runners, lastKnown, listed, checks);
  }

  /** With more findings, which may make its status worse. */
  public MachineEntry with(List<Finding> more) {
    List<Note> notes =
        Stream.concat(findings.stream(), more.stream().map(Note::of))
            .sorted(Note.WORST_FIRST)
            .toList();
    String state = reached() ? worst(notes, status) : status;
    return with(runnerName, state, notes, runners, lastKnown, listed, checks);
  }

  private MachineEntry with(
      @Nullable String name,
      String state,
      List<Note> notes,
      @Nullable List<RunnerState> pool,
      @Nullable Snapshot known,
      @Nullable Boolean inList,
      @Nullable List<CheckResult> results) {
    return new MachineEntry(
        target,
        transport,
        name,
        runUrl,
        file,
        probedAt,
        state,
        facts,
        notes,
        profiles,
        recommended,
        health,
        pool,
        known,
        inList,
        results);
  }

  /** Its own entry among {@link #runners}. */
  @Nullable RunnerState ownRunner() {
    return Lists.clean(runners).stream()
        .filter(runner -> runner.name().equals(runnerName))
        .findFirst()
        .orElse(null);
  }

  /** Whether its answer has anything in it that a fleet's state keeps. */
  boolean saysSomething() {
    return reached()
        && (!profiles.isEmpty()
            || facts.driver() != null
            || status.equals(ERROR)
            || recommended != null);
  }

  /** The target, told apart from a label, a host or a node of the same name. */
  public String qualifiedName() {
    return qualifiedName(target, transportUnlessLabel());
  }

  static String qualifiedName(String target, @Nullable String transport) {
    if (transport == null) {
      return target;
    }
    return target
        + " ("
        + (transport.equals(TransportKind.LOCAL.id()) ? "this machine" : transport)
        + ")";
  }

  /** Whether a {@link #qualifiedName} is a runner label. */
  static boolean isLabel(String qualifiedName) {
    return !qualifiedName.matches("(?s).* \\((this machine|ssh|kubernetes)\\)");
  }

  /** The transport; null for a label, whose machines a saved log can show too. */
  @Nullable String transportUnlessLabel() {
    return isFrom(TransportKind.ACTIONS) || isFrom(TransportKind.FILE) ? null : transport;
  }

  public boolean isFrom(TransportKind kind) {
    return kind.id().equals(transport);
  }

  /** Whether the machine answered. */
  public boolean reached() {
    return !status.equals(BUSY) && !status.equals(UNREACHABLE);
  }

  /** Whether its answer showed a machine's accelerators, or what is wrong with them. */
  public boolean showsMachine() {
    return reached()
        && !profiles.isEmpty()
        && (facts.vendor() != null || facts.gpus() != null || status.equals(ERROR));
  }

  /** For {@code --fail-on warning}. That health could not be checked is not the machine's fault. */
  public boolean hasWarning() {
    return findings.stream()
            .anyMatch(
                note -> note.isWarning() && !note.id().equals(FindingKind.HEALTH_NOT_CHECKED.id()))
        || Lists.clean(checks).stream().anyMatch(CheckResult::hasWarning);
  }

  public boolean hasFailedCheck() {
    return Lists.clean(checks).stream().anyMatch(CheckResult::failed);
  }

  /** The status, where a failed check counts as an error. */
  public String overallStatus() {
    return reached() && hasFailedCheck() ? ERROR : status;
  }

  /** Whether the transcript ended before the last of its checks. */
  public boolean hasUnfinishedChecks() {
    return has(FindingKind.CHECKS_UNFINISHED);
  }

  /** What to type or set to use the recommended profile. */
  public List<String> use() {
    return profiles.stream()
        .filter(profile -> profile.name().equals(recommended))
        .findFirst()
        .map(profile -> Lists.clean(profile.use()))
        .orElse(List.of());
  }

  /** Whether every candidate is ruled out. */
  public boolean nothingFits() {
    List<ProfileFit> real = profiles.stream().filter(profile -> !profile.isCpu()).toList();
    // The settings can switch the finding off, but not the fact.
    return has(FindingKind.NO_PROFILE_FITS)
        || (recommended == null
            && !real.isEmpty()
            && real.stream().allMatch(profile -> profile.isIncompatible()));
  }

  boolean has(FindingKind kind) {
    return findings.stream().anyMatch(note -> note.id().equals(kind.id()));
  }
}
