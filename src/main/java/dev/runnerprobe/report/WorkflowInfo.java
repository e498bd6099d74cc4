package dev.runnerprobe.report;

import org.jspecify.annotations.Nullable;

/** The workflow of a plan. The event is null where several could start it. */
public record WorkflowInfo(String file, @Nullable String name, @Nullable String event) {}
