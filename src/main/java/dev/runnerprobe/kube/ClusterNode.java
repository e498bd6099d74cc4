package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.facts.PodShare;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A node as the cluster knows it. */
record ClusterNode(JsonNode object) {
  static final String HOSTNAME = "kubernetes.io/hostname";
  private static final String CORDON = "node.kubernetes.io/unschedulable";
  private static final Pattern SLICE =
      Pattern.compile("(?i).*/.*(shared|mig-|mem|core|vgpu|i915).*");

  String name() {
    return Json.name(object);
  }

  private String label(String key) {
    return object.at("/metadata/labels").path(key).asText();
  }

  /** A count of devices is whole, and prints 1000 as 1k. */
  private long amount(String list, String resource) {
    return count(object.path("status").path(list).path(resource).asText());
  }

  static long count(String quantity) {
    return quantity.matches("\\d{1,9}k?") ? Long.parseLong(quantity.replace("k", "000")) : 0;
  }

  /** The resources that a device plugin offers here. */
  private List<String> devices() {
    return object
        .at("/status/capacity")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(resource -> resource.contains("/") && amount("capacity", resource) > 0)
        .toList();
  }

  /** Throws what would leave the Job's pod waiting in vain, or looking as if the node were busy. */
  void admit(JsonNode job) throws Trouble {
    JsonNode ready = Json.condition(object, "Ready");
    if (!ready.isMissingNode() && !Json.isTrue(ready)) {
      throw new Trouble(
          "node-not-ready",
          "The node is not ready.",
          Json.said(ready),
          "Look at the machine and its kubelet.");
    }
    if (object.at("/spec/unschedulable").asBoolean() && !Manifests.tolerates(job, CORDON)) {
      throw new Trouble(
          "unschedulable",
          "The node is cordoned.",
          null,
          "Uncordon it, or pass --kube-tolerate " + CORDON + ".");
    }
    for (Map.Entry<String, Long> wanted : Manifests.devices(job).entrySet()) {
      admit(wanted.getKey(), wanted.getValue());
    }
  }

  private void admit(String resource, long wanted) throws Trouble {
    long capacity = amount("capacity", resource);
    long usable = amount("allocatable", resource);
    if (usable >= wanted) {
      return;
    }
    if (capacity == 0) {
      throw new Trouble(
          "no-gpu-resource",
          "The node offers no " + resource + ".",
          devices().isEmpty() ? null : "it offers " + String.join(", ", devices()),
          "Ask for a resource that it has (--gpu-resource), or look at its device plugin.");
    }
    throw new Trouble(
        "no-gpu-resource",
        "The pod asks for " + wanted + " " + resource + ", but the node can give " + usable + ".",
        "capacity " + capacity + ", allocatable " + usable,
        capacity < wanted
            ? "Choose a larger node."
            : "Its device plugin holds GPUs to be unhealthy; read that plugin's log.");
  }

  /** What a pod that asks for one of this resource has of the node. */
  PodShare share(String resource, boolean ownImage) {
    long capacity = amount("capacity", resource);
    long replicas =
        Math.max(
            count(label("nvidia.com/gpu.replicas")),
            count(label("cloud.google.com/gke-max-shared-clients-per-gpu")));
    boolean shared =
        SLICE.matcher(resource).matches()
            || replicas > 1
            || label("nvidia.com/gpu.sharing-strategy").matches("time-slicing|mps")
            || label("nvidia.com/gpu.product").endsWith("-SHARED");
    boolean partitioned =
        label("nvidia.com/gpu.product").contains("MIG")
            || !label("cloud.google.com/gke-gpu-partition-size").isEmpty()
            || devices().stream().anyMatch(name -> name.contains("/mig-"));
    // Some GPUs may be shared and others whole, each kind under its own name.
    boolean split =
        Collections.frequency(
                devices().stream().map(name -> name.replace(".shared", "")).toList(),
                resource.replace(".shared", ""))
            > 1;
    long gpus;
    if (partitioned) {
      gpus = 0;
    } else if (!shared && !split) {
      gpus = capacity;
    } else if (!split && replicas > 1 && capacity % replicas == 0) {
      gpus = capacity / replicas;
    } else {
      gpus = resource.startsWith("nvidia.com/") ? count(label("nvidia.com/gpu.count")) : 0;
    }
    return new PodShare(
        resource,
        capacity,
        amount("allocatable", resource),
        gpus == 0 ? null : Integer.valueOf((int) gpus),
        shared || resource.contains("/mig-"),
        false,
        ownImage);
  }
}
