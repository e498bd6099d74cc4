package dev.runnerprobe.facts;

import org.jspecify.annotations.Nullable;

/**
 * What a Kubernetes pod, which asked for one of a resource, had of its node.
 *
 * @param capacity how many of the resource the node has; GPUs, or replicas or slices of them
 * @param allocatable how many of those its device plugin holds to be healthy
 * @param nodeGpus null where the capacity does not tell how many GPUs there are
 * @param shared whether other pods may use the same GPU
 */
public record PodShare(
    String resource,
    long capacity,
    long allocatable,
    @Nullable Integer nodeGpus,
    boolean shared,
    boolean chosenImage) {

  /** The machine, less what only tells of the pod. */
  public Machine view(Machine seen) {
    Host host = seen.host();
    int shown = seen.gpusSeen().size();
    return new Machine(
        seen.vendor(),
        seen.driver(),
        seen.driverCuda(),
        shown == 0 ? null : seen.gpus(),
        seen.gpusComplete() && (shown == 0 || (nodeGpus != null && shown >= nodeGpus)),
        new Host(
            host.os(),
            host.arch(),
            chosenImage ? host.glibc() : null,
            true,
            host.memoryMib(),
            null,
            host.l4t()),
        seen.software(),
        seen.symptoms().stream()
            .filter(symptom -> symptom.kind() != Symptom.Kind.SMI_NOT_FOUND)
            .filter(symptom -> shown > 0 || symptom.kind() != Symptom.Kind.UNRECOGNISED_ACCELERATOR)
            .toList(),
        seen.inspection(),
        seen.label(),
        this);
  }
}
