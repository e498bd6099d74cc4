package dev.runnerprobe.engine.actions;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What one step gives a built-in action.
 *
 * @param inputs the step's {@code with}, evaluated; names may have any case
 * @param env the step's whole environment, with {@code HOME}, {@code PATH} and the default
 *     variables
 * @param log takes a line for the step's log; the engine masks it, and reads no command in it
 * @param warn takes the text of a warning annotation
 * @param setOutput takes an output's name and value
 * @param fetched takes the name and the commit of what was fetched, for the report
 * @param state a changeable map, the same for a step and for its post step
 */
public record ActionCall(
    Map<String, String> inputs,
    Path workspace,
    Map<String, String> env,
    Consumer<String> log,
    Consumer<String> warn,
    BiConsumer<String, String> setOutput,
    BiConsumer<String, String> fetched,
    Map<String, String> state) {}
