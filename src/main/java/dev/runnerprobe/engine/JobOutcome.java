package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.expression.Value;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** What later jobs see of a job, a leg or a called workflow. Nothing in it is masked. */
record JobOutcome(Conclusion result, Map<String, String> outputs) {
  static JobOutcome of(Conclusion result) {
    return new JobOutcome(result, Map.of());
  }

  /** Of several legs that set an output, the last wins. */
  static JobOutcome of(Collection<JobOutcome> legs) {
    Map<String, String> outputs = new LinkedHashMap<>();
    legs.forEach(leg -> outputs.putAll(leg.outputs));
    return new JobOutcome(Conclusion.of(legs.stream().map(JobOutcome::result)), outputs);
  }

  /** The job's entry in {@code needs} or {@code jobs}. */
  Value context() {
    Map<String, Value> entries = new LinkedHashMap<>();
    entries.put("result", Value.of(result.id()));
    entries.put("outputs", Value.texts(outputs));
    return Value.object(entries);
  }
}
