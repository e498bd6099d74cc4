package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.PodShare;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.MachineState;
import java.util.ArrayList;
import java.util.List;

/** What a node's own figures add to a probe that ran in a pod. */
final class PodRules {
  private PodRules() {}

  static List<Finding> findings(Machine machine) {
    PodShare pod = machine.pod();
    if (pod == null) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    String offer =
        "the node offers " + (pod.capacity() == 0 ? "" : pod.capacity() + " ") + pod.resource();
    int seen = machine.gpusSeen().size();
    if (seen > 0) {
      Integer all = pod.nodeGpus();
      findings.add(
          FindingKind.GPUS_SEEN.found(
              all != null && all >= seen
                  ? "The pod saw "
                      + seen
                      + " of the node's "
                      + all
                      + (all == 1 ? " GPU." : " GPUs.")
                  : "The pod saw "
                      + seen
                      + (seen == 1 ? " GPU" : " GPUs")
                      + (all == null
                          ? "; the node's capacity does not tell how many it has."
                          : ", which is more than the node offers."),
              offer + (pod.shared() ? ", which are parts of GPUs" : ""),
              machine.gpusComplete()
                  ? "Nothing."
                  : "Nothing. To check every GPU, probe the node with --ssh."));
    } else if (!MachineState.isBroken(machine) && !machine.shows(Symptom.Kind.TRANSCRIPT_CUT)) {
      findings.add(
          FindingKind.GPU_NOT_IN_POD.found(
              "The pod asked for a GPU, but no tool in it shows one.",
              offer,
              pod.resource().contains("nvidia.com")
                  ? "If NVIDIA's runtime is not the node's default, pass --runtime-class nvidia."
                  : "Pass an --image that has the vendor's tools."));
    }
    if (pod.allocatable() < pod.capacity()) {
      findings.add(
          FindingKind.GPU_UNHEALTHY.found(
              "The node's device plugin has marked "
                  + (pod.capacity() - pod.allocatable())
                  + " of its "
                  + pod.capacity()
                  + " "
                  + pod.resource()
                  + " as unhealthy.",
              "capacity " + pod.capacity() + ", allocatable " + pod.allocatable(),
              "Read the device plugin's log on that node."));
    }
    return findings;
  }
}
