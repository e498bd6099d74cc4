package dev.runnerprobe.workflow;

import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A job's legs in a run, and how they go together.
 *
 * @param variants every row of its matrix, picked or not
 */
public record Strategy(
    List<Row> legs, List<Leg.Variant> variants, boolean failFast, int maxParallel) {
  /** One leg. A leg's contexts have {@code matrix} and {@code strategy}. */
  public record Row(String name, Contexts contexts) {}

  /**
   * With the legs that the filter picks. Throws {@link ExpressionException} for one that GitHub
   * refuses.
   */
  public static Strategy of(Workflow.Job job, Contexts contexts, LegFilter filter) {
    Template written = job.strategy();
    Value.Obj strategy = contexts.mapping(written);
    Matrix matrix = written == null ? Matrix.NONE : matrix(written, strategy.get("matrix"));
    boolean failFast =
        written == null || Contexts.flag(written, strategy.get("fail-fast"), "fail-fast", true);
    int bound =
        written == null
            ? 0
            : (int) Contexts.count(written, strategy.get("max-parallel"), "max-parallel");
    int total = matrix.rows().size();
    int maxParallel = bound == 0 ? total : bound;
    List<Row> legs = new ArrayList<>();
    Predicate<Value> picks = filter.among(matrix.rows());
    int index = 0;
    for (Matrix.Row row : matrix.rows()) {
      Map<String, Value> about = new LinkedHashMap<>();
      about.put("fail-fast", Value.of(failFast));
      about.put("job-index", new Value.Num(index++));
      about.put("job-total", new Value.Num(total));
      about.put("max-parallel", new Value.Num(maxParallel));
      Contexts own = contexts.with("matrix", row.context()).with("strategy", Value.object(about));
      if (picks.test(row.context())) {
        legs.add(new Row(Planner.name(job, row, own.values()), own));
      }
    }
    return new Strategy(
        legs,
        matrix.rows().stream()
            .map(row -> new Leg.Variant(row.context(), picks.test(row.context())))
            .toList(),
        failFast,
        maxParallel);
  }

  /** The placeholder for a job whose matrix is never expanded. */
  public static Row unexpanded(Workflow.Job job, Contexts contexts) {
    Contexts own =
        contexts.with("matrix", Value.Unknown.UNKNOWN).with("strategy", Value.Unknown.UNKNOWN);
    return new Row(Planner.name(job, Matrix.OPEN.rows().get(0), own.values()), own);
  }

  private static Matrix matrix(Template written, Value value) {
    Matrix matrix;
    try {
      matrix = Matrix.expand(value);
    } catch (ExpressionException e) {
      throw Contexts.fault(written, e.reason());
    }
    if (!matrix.complete()) {
      throw Contexts.fault(written, "\"exclude\" leaves the matrix no leg");
    }
    return matrix;
  }
}
