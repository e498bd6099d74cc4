package dev.runnerprobe.audit;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.expression.Template;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code runs-on} that asks for self-hosted machines.
 *
 * @param written its labels, in their order and case
 * @param labels those that tell machines apart, as a {@link Claim} has them
 */
public record RunsOn(
    List<String> written, @Nullable String group, LabelSet labels, Position position) {

  /** Those of the jobs that may run. */
  public static List<RunsOn> in(List<Plan> plans) {
    return plans.stream()
        .flatMap(plan -> plan.legs().stream())
        .filter(Leg::mayRun)
        .flatMap(RunsOn::of)
        .distinct()
        .toList();
  }

  private static Stream<RunsOn> of(Leg leg) {
    List<String> written = leg.labels();
    Template runsOn = leg.job().runsOn();
    LabelSet labels = LabelSet.of(leg);
    return written == null || runsOn == null || labels.isEmpty()
        ? Stream.empty()
        : Stream.of(new RunsOn(written, leg.group(), labels, runsOn.position()));
  }
}
