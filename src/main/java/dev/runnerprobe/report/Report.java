package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a command found. Users store these, so words such as a status stay text: a later release may
 * write ones that this one does not know. The parts after {@code nodes} belong to some commands
 * only.
 *
 * @param profilesSource where the candidates came from
 * @param lastKnownNodes in a fleet's report, the last answer of each target that this run did not
 *     see
 */
public record Report(
    int schema,
    String toolVersion,
    String generatedAt,
    @Nullable String profilesSource,
    List<MachineEntry> nodes,
    @JsonInclude(Include.NON_NULL) @Nullable List<Drift> drift,
    @JsonInclude(Include.NON_NULL) @Nullable List<MachineEntry> lastKnownNodes,
    @JsonInclude(Include.NON_NULL) @Nullable WorkflowInfo workflow,
    @JsonInclude(Include.NON_NULL) @Nullable List<JobEntry> jobs,
    @JsonInclude(Include.NON_NULL) @Nullable List<FileNote> findings,
    @JsonInclude(Include.NON_NULL) @Nullable List<Mapping> mappings,
    @JsonInclude(Include.NON_NULL) @Nullable RunInfo run) {
  public static final int SCHEMA = 1;

  public static Report of(Instant now, String profilesSource, List<MachineEntry> nodes) {
    return new Report(
        SCHEMA,
        runningVersion(),
        timeStamp(now),
        profilesSource,
        nodes,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  public static Report ofPlan(
      Instant now, WorkflowInfo workflow, List<JobEntry> jobs, List<FileNote> findings) {
    return withoutNodes(now, workflow, jobs, findings, null, null);
  }

  public static Report ofAudit(Instant now, List<FileNote> findings, List<Mapping> mappings) {
    return withoutNodes(now, null, null, findings, mappings, null);
  }

  public static Report ofRun(Instant now, RunInfo run, List<JobEntry> jobs) {
    return withoutNodes(now, null, jobs, null, null, run);
  }

  public static Report ofLocalRun(
      Instant now, WorkflowInfo workflow, RunInfo run, List<JobEntry> jobs) {
    return withoutNodes(now, workflow, jobs, null, null, run);
  }

  private static Report withoutNodes(
      Instant now,
      @Nullable WorkflowInfo workflow,
      @Nullable List<JobEntry> jobs,
      @Nullable List<FileNote> findings,
      @Nullable List<Mapping> mappings,
      @Nullable RunInfo run) {
    return new Report(
        SCHEMA,
        runningVersion(),
        timeStamp(now),
        null,
        List.of(),
        null,
        null,
        workflow,
        jobs,
        findings,
        mappings,
        run);
  }

  /** The jobs that were given a cause, and whose failure counts. */
  public List<JobEntry> failedJobs() {
    return Lists.clean(jobs).stream()
        .filter(job -> job.failure() != null && !job.isTolerated())
        .toList();
  }

  /** Whether it is about a run that failed, or that has a failed job so far. */
  public boolean hasFailedRun() {
    return run != null && (run.hasFailed() || !failedJobs().isEmpty());
  }

  /** The report of a fleet. */
  Report with(
      List<MachineEntry> withLastKnown, @Nullable List<Drift> changes, List<MachineEntry> unseen) {
    return new Report(
        schema,
        toolVersion,
        generatedAt,
        profilesSource,
        withLastKnown,
        changes,
        unseen.isEmpty() ? null : unseen,
        workflow,
        jobs,
        findings,
        mappings,
        run);
  }

  /** With the nodes of these labels marked as taken from the runner list. */
  public Report withListed(Set<String> labels) {
    return with(
        nodes.stream()
            .map(node -> labels.contains(node.qualifiedName()) ? node.asListed() : node)
            .toList(),
        drift,
        Lists.clean(lastKnownNodes));
  }

  /** The findings on files; empty where the command gives none. */
  public List<FileNote> fileNotes() {
    return Lists.clean(findings);
  }

  /** The version in the jar's manifest. */
  public static String runningVersion() {
    return requireNonNullElse(Report.class.getPackage().getImplementationVersion(), "unreleased");
  }

  static String timeStamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** The node's target, with its transport where another kind of target has that name too. */
  public String nameOf(MachineEntry node) {
    boolean shared =
        nodes.stream()
            .anyMatch(
                other ->
                    other.target().equalsIgnoreCase(node.target())
                        && !Objects.equals(
                            other.transportUnlessLabel(), node.transportUnlessLabel()));
    return shared ? node.qualifiedName() : node.target();
  }
}
