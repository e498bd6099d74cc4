package dev.runnerprobe.engine.preflight;

import dev.runnerprobe.engine.actions.BuiltInActions;
import dev.runnerprobe.engine.actions.NodePrograms;
import dev.runnerprobe.engine.actions.RemoteActions;
import dev.runnerprobe.engine.container.DockerClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this machine gives a run.
 *
 * @param environment the user's, with the run's default variables
 * @param runner the entries of the {@code runner} context that are the same for every job
 * @param docker null where the user has neither docker nor podman
 * @param containers false for {@code --no-container}
 */
public record LocalRunner(
    Path tree,
    Map<String, String> environment,
    Map<String, String> runner,
    BuiltInActions builtIns,
    RemoteActions remote,
    NodePrograms nodes,
    @Nullable DockerClient docker,
    List<String> skippedActions,
    boolean containers) {}
