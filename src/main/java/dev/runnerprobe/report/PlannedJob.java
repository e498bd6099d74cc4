package dev.runnerprobe.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job of a plan, or one leg of its matrix.
 *
 * @param labels null where they are not known
 */
public record PlannedJob(
    String id,
    String name,
    @Nullable List<String> labels,
    List<String> needs,
    JobEntry.Planned plan) {
  JobEntry toEntry() {
    String conclusion = Boolean.FALSE.equals(plan.runs()) ? "skipped" : null;
    return new JobEntry(id, name, labels, needs, conclusion, null, plan, null, null, null);
  }
}
