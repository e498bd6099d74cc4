package dev.runnerprobe.kube;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes to reach, and how. Null leaves a choice to its default.
 *
 * @param selectors label selectors; a node that matches any one is chosen
 * @param tolerated the keys of taints to tolerate, besides the GPU's
 * @param job a Job to run in place of the script
 */
public record KubeOptions(
    List<String> nodes,
    List<String> selectors,
    @Nullable String context,
    @Nullable String namespace,
    @Nullable String image,
    @Nullable String gpuResource,
    @Nullable String runtimeClass,
    List<String> tolerated,
    @Nullable Path job) {}
