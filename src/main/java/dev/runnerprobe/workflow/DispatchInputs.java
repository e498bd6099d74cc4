package dev.runnerprobe.workflow;

import dev.runnerprobe.yaml.Yaml;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What dispatching needs to know about a workflow.
 *
 * @param inputs all that it declares
 * @param required the inputs that must be sent, having no default
 * @param labelInput the input that decides {@code runs-on}
 * @param labelVerbatim whether a job's labels show that input unchanged
 * @param labelInSteps whether a step is given that input, and so might paste it into a shell
 * @param fixedLabels the labels that {@code runs-on} spells out
 * @param idInput an input meant for an id, which shows in the run's name
 * @param exclusive whether a concurrency group may make its runs cancel each other
 * @param summaryOnly whether it writes to the step summary, but never the same to the log
 */
public record DispatchInputs(
    List<String> inputs,
    List<String> required,
    @Nullable String labelInput,
    boolean labelVerbatim,
    boolean labelInSteps,
    List<String> fixedLabels,
    @Nullable String idInput,
    boolean exclusive,
    boolean summaryOnly) {

  /** Null where the workflow has no {@code workflow_dispatch} trigger. */
  public static @Nullable DispatchInputs parse(String fileName, String text) {
    return new DispatchInputsReader(Yaml.parse(fileName, text)).read();
  }
}
