package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.Leg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run went.
 *
 * @param commit null outside a git checkout
 * @param stopped whether an interrupt or the caller's time limit ended it
 * @param variants the rows of each matrix that was expanded
 */
public record RunResult(
    String id,
    String repository,
    @Nullable String commit,
    Conclusion conclusion,
    boolean interrupted,
    boolean stopped,
    List<JobResult> jobs,
    List<Leg.Variant> variants) {}
