package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.facts.PodShare;
import dev.runnerprobe.finding.FindingKind;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A node as the cluster knows it.
 *
 * @param offers the resources that it may have by dynamic resource allocation
 */
record ClusterNode(JsonNode object, Map<String, DynamicResources.Offer> offers) {
  static final String HOSTNAME = "kubernetes.io/hostname";
  private static final String CORDON = "node.kubernetes.io/unschedulable";
  private static final Pattern SLICE =
      Pattern.compile("(?i).*/.*(shared|mig-|mem|core|vgpu|i915).*");

  ClusterNode(JsonNode object) {
    this(object, Map.of());
  }

  /** Looks up those of the resources that no device plugin offers here. */
  ClusterNode withOffers(Set<String> resources, DynamicResources dynamic)
      throws KubeException, InterruptedException {
    Map<String, DynamicResources.Offer> found = new HashMap<>();
    for (String resource : resources) {
      if (amount("allocatable", resource) == 0) {
        found.put(resource, dynamic.offer(name(), resource));
      }
    }
    found.values().removeIf(offer -> Objects.equals(offer.count(), 0));
    return new ClusterNode(object, found);
  }

  /** Whether only the scheduler can tell if the node has any of the resource. */
  boolean isUncounted(String resource) {
    return DynamicResources.Offer.UNCOUNTED.equals(offers.get(resource));
  }

  String name() {
    return KubeJson.name(object);
  }

  private String label(String key) {
    return object.at("/metadata/labels").path(key).asText();
  }

  /** A count of devices is whole, and prints 1000 as 1k. */
  private long amount(String list, String resource) {
    DynamicResources.Offer offer = offers.get(resource);
    if (offer != null && offer.count() != null) {
      return list.equals("capacity") ? offer.count() : offer.healthy();
    }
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
  void requireSchedulable(JsonNode job) throws KubeException {
    JsonNode ready = KubeJson.condition(object, "Ready");
    if (!ready.isMissingNode() && !KubeJson.isTrue(ready)) {
      throw new KubeException(
          FindingKind.NODE_NOT_READY,
          "The node is not ready.",
          KubeJson.said(ready),
          "Look at the machine and its kubelet.");
    }
    if (object.at("/spec/unschedulable").asBoolean() && !Manifests.tolerates(job, CORDON)) {
      throw new KubeException(
          FindingKind.UNSCHEDULABLE,
          "The node is cordoned.",
          null,
          "Uncordon it, or pass --kube-tolerate " + CORDON + ".");
    }
    for (Map.Entry<String, Long> wanted : Manifests.devices(job).entrySet()) {
      requireSchedulable(wanted.getKey(), wanted.getValue());
    }
  }

  private void requireSchedulable(String resource, long wanted) throws KubeException {
    if (amount("allocatable", resource) < wanted && !isUncounted(resource)) {
      throw shortage(resource, wanted);
    }
  }

  /**
   * Why the scheduler looked for the resource in the node's capacity, and not among its devices.
   */
  KubeException notDynamic(String resource) {
    return isUncounted(resource)
        ? shortage(resource, 1)
        : new KubeException(
            FindingKind.NO_GPU_RESOURCE,
            "The node has " + resource + " only by DRA, which the scheduler does not use for it.",
            null,
            "Enable the feature gate DRAExtendedResource, or run a Job with a ResourceClaim (--kube-job).");
  }

  private KubeException shortage(String resource, long wanted) {
    long capacity = amount("capacity", resource);
    long usable = amount("allocatable", resource);
    if (capacity == 0) {
      return new KubeException(
          FindingKind.NO_GPU_RESOURCE,
          "The node offers no " + resource + ".",
          devices().isEmpty() ? null : "it offers " + String.join(", ", devices()),
          "Ask for a resource that it has (--gpu-resource), or look at its device plugin or DRA driver.");
    }
    return new KubeException(
        FindingKind.NO_GPU_RESOURCE,
        "The pod asks for " + wanted + " " + resource + ", but the node can give " + usable + ".",
        "capacity " + capacity + ", allocatable " + usable,
        capacity < wanted
            ? "Choose a larger node."
            : "Its device plugin reports unhealthy GPUs; read that plugin's log.");
  }

  /** What a pod that asks for one of this resource has of the node. */
  PodShare share(String resource, boolean ownImage) {
    long capacity = isUncounted(resource) ? 0 : amount("capacity", resource);
    DynamicResources.Offer offer = offers.get(resource);
    if (offer != null) {
      Integer gpus =
          offer.areAll() && !SLICE.matcher(resource).matches() && !resource.contains("/mig.")
              ? offer.count()
              : null;
      return new PodShare(
          resource, capacity, offer.healthy(), gpus, offer.shared(), false, ownImage);
    }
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
        label("nvidia.com/gpu.sharing-strategy").equals("mps")
            || label("nvidia.com/mps.capable").equals("true")
            || label("cloud.google.com/gke-gpu-sharing-strategy").equalsIgnoreCase("mps"),
        ownImage);
  }
}
