package dev.runnerprobe.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run went.
 *
 * @param commit null outside a git checkout
 * @param stopped whether an interrupt or the caller's time limit ended it
 */
public record RunResult(
    String id,
    String repository,
    @Nullable String commit,
    Conclusion conclusion,
    boolean interrupted,
    boolean stopped,
    List<JobResult> jobs) {}
