package dev.runnerprobe.diagnosis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a job failed.
 *
 * @param rule the id of the rule that decided
 * @param lines the few lines that show it
 */
public record Diagnosis(
    Cause cause,
    String rule,
    String message,
    String fix,
    @Nullable String step,
    List<String> lines) {

  static Diagnosis unknown(String rule, String message, String fix, List<String> lines) {
    return new Diagnosis(Cause.UNKNOWN, rule, message, fix, null, lines);
  }

  Diagnosis in(@Nullable String name) {
    return new Diagnosis(cause, rule, message, fix, name, lines);
  }
}
