package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one step has set so far. */
final class StepState {
  private final Map<String, String> outputs = new LinkedHashMap<>();
  private final Map<String, String> saved = new LinkedHashMap<>();
  private @Nullable String fault;

  Map<String, String> outputs() {
    return outputs;
  }

  /** What it leaves for its post step. */
  Map<String, String> saved() {
    return saved;
  }

  /**
   * The first workflow command or file that was refused, which fails the step whatever its exit
   * code.
   */
  @Nullable String fault() {
    return fault;
  }

  void fail(String message) {
    fault = requireNonNullElse(fault, message);
  }
}
