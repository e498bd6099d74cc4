package dev.runnerprobe.cli;

import dev.runnerprobe.kube.KubeOptions;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for nodes of a Kubernetes cluster. */
final class KubeFlags {
  /** In the help, after the flags that everyone uses. */
  private static final int LAST = 1;

  private static final String NAME = "[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?";
  private static final String KEY = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";

  /** One of a label selector's requirements, which commas join. */
  private static final String REQUIREMENT =
      "\\s*(!\\s*)?[\\w./-]+(\\s*(==?|!=|[<>])\\s*[\\w.-]*|\\s+(not)?in\\s*\\([\\w.,\\s-]*\\))?\\s*";

  @Option(
      names = "--kube-node",
      paramLabel = "NAME",
      description = "A Kubernetes node. Repeatable.")
  private List<String> nodes = new ArrayList<>();

  @Option(
      names = "--kube-selector",
      paramLabel = "K=V",
      description = "Every node that this label selector matches. Repeatable.")
  private List<String> selectors = new ArrayList<>();

  @Option(
      names = "--kube-job",
      order = LAST,
      paramLabel = "FILE",
      description =
          "Run this Job in place of the probe, on the node that it names or on those chosen.")
  private @Nullable Path job;

  @Option(
      names = "--kube-context",
      order = LAST,
      paramLabel = "NAME",
      description = "The kubeconfig's context. Default: the current one.")
  private @Nullable String context;

  @Option(
      names = "--namespace",
      order = LAST,
      paramLabel = "NAME",
      description = "Where Jobs run. Default: the namespace of the Job file, else of the context.")
  private @Nullable String namespace;

  @Option(
      names = "--image",
      order = LAST,
      paramLabel = "IMAGE",
      description = "The pod's image. Default: python:3.13-slim. It needs bash.")
  private @Nullable String image;

  @Option(
      names = "--gpu-resource",
      order = LAST,
      paramLabel = "NAME",
      description = "The GPU to ask for. Default: nvidia.com/gpu.")
  private @Nullable String gpuResource;

  @Option(
      names = "--runtime-class",
      order = LAST,
      paramLabel = "NAME",
      description = "The pod's runtime class, such as nvidia.")
  private @Nullable String runtimeClass;

  @Option(
      names = "--kube-tolerate",
      order = LAST,
      paramLabel = "KEY",
      description = "A taint to tolerate, besides the GPU's. Repeatable.")
  private List<String> tolerated = new ArrayList<>();

  /** Null where no node is asked for. Throws {@link InputException} for flags that cannot be. */
  @Nullable KubeOptions options() {
    boolean forProbe = image != null || gpuResource != null || runtimeClass != null;
    if (nodes.isEmpty() && selectors.isEmpty() && job == null) {
      if (forProbe || context != null || namespace != null || !tolerated.isEmpty()) {
        throw new InputException(
            "the flags for Kubernetes need --kube-node, --kube-selector or --kube-job");
      }
      return null;
    }
    if (job != null && forProbe) {
      throw new InputException(
          "--kube-job takes its image, GPU resource and runtime class from the file, not from flags");
    }
    nodes.forEach(node -> check("--kube-node", node, NAME, "a node's name, such as gpu-01"));
    selectors.forEach(
        selector ->
            check(
                "--kube-selector",
                selector,
                REQUIREMENT + "(," + REQUIREMENT + ")*",
                "a selector, such as pool=gpu"));
    tolerated.forEach(
        key ->
            check(
                "--kube-tolerate",
                key,
                "(" + NAME + "/)?" + KEY,
                "a taint's key, with no value or effect"));
    check("--namespace", namespace, NAME, "a namespace's name");
    check("--runtime-class", runtimeClass, NAME, "a runtime class's name");
    check("--image", image, "\\S+", "an image's name");
    check("--gpu-resource", gpuResource, NAME + "/" + KEY, "a resource, such as nvidia.com/gpu");
    return new KubeOptions(
        nodes, selectors, context, namespace, image, gpuResource, runtimeClass, tolerated, job);
  }

  private static void check(String flag, @Nullable String value, String pattern, String wanted) {
    if (value != null && !value.matches(pattern)) {
      throw new InputException(flag + " takes " + wanted + ", not '" + value + "'");
    }
  }
}
