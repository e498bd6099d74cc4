package dev.runnerprobe.kube;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The devices that nodes offer by dynamic resource allocation (DRA). They are in no node's
 * capacity. The cluster is asked once, and only for a node that lacks a resource.
 */
final class DynamicResources {
  private final Api api;
  private boolean asked;
  private @Nullable KubeException failure;
  private List<DeviceClass> classes = List.of();

  /** By node; those that are on no one node are under the empty name. */
  private Map<String, List<JsonNode>> slices = Map.of();

  /**
   * A node's devices for one resource.
   *
   * @param count null where the node may have some, but they cannot be counted
   * @param healthy how many of them have no taint
   * @param shared whether several claims may have one device
   * @param areAll whether they are all that their driver has on the node
   */
  record Offer(@Nullable Integer count, int healthy, boolean shared, boolean areAll) {
    static final Offer NONE = new Offer(0, 0, false, false);
    static final Offer UNCOUNTED = new Offer(null, 0, false, false);
  }

  private record Device(String driver, JsonNode object) {}

  DynamicResources(Api api) {
    this.api = api;
  }

  synchronized Offer offer(String node, String resource)
      throws KubeException, InterruptedException {
    if (!asked) {
      ask();
    }
    if (failure != null) {
      return switch (failure.httpStatus()) {
        case 404 -> Offer.NONE;
        // The scheduler knows what this account may not read.
        case 403 -> Offer.UNCOUNTED;
        default -> throw failure;
      };
    }
    // Of two classes for one resource, the scheduler takes the newer.
    return classes.stream()
        .filter(each -> each.backs(resource))
        .max(Comparator.comparing(each -> each.object().at("/metadata/creationTimestamp").asText()))
        .map(each -> offer(node, each))
        .orElse(Offer.NONE);
  }

  private void ask() throws InterruptedException {
    try {
      classes = api.list("deviceclasses").stream().map(DeviceClass::new).toList();
      if (!classes.isEmpty()) {
        slices =
            current(api.list("resourceslices"))
                .collect(groupingBy(slice -> slice.path("nodeName").asText()));
      }
    } catch (KubeException e) {
      failure = e;
    }
    asked = true;
  }

  /** The specs of each pool's newest generation. */
  private static Stream<JsonNode> current(List<JsonNode> slices) {
    List<JsonNode> specs = slices.stream().map(slice -> slice.path("spec")).toList();
    Map<String, Long> newest =
        specs.stream()
            .collect(toMap(DynamicResources::pool, DynamicResources::generation, Math::max));
    return specs.stream().filter(spec -> generation(spec) == newest.getOrDefault(pool(spec), 0L));
  }

  private static String pool(JsonNode spec) {
    return spec.path("driver").asText() + "/" + spec.at("/pool/name").asText();
  }

  private static long generation(JsonNode spec) {
    return spec.at("/pool/generation").asLong();
  }

  private Offer offer(String node, DeviceClass kind) {
    List<Device> own = devices(node);
    List<Device> chosen = selected(own, kind);
    if (!selected(devices(""), kind).isEmpty() || (!chosen.isEmpty() && !kind.isUnderstood())) {
      return Offer.UNCOUNTED;
    }
    List<String> drivers = chosen.stream().map(Device::driver).distinct().toList();
    return new Offer(
        chosen.size(),
        (int) chosen.stream().filter(DynamicResources::isHealthy).count(),
        chosen.stream()
            .anyMatch(device -> device.object.path("allowMultipleAllocations").asBoolean()),
        own.stream().filter(device -> drivers.contains(device.driver)).count() == chosen.size());
  }

  private List<Device> devices(String node) {
    return slices.getOrDefault(node, List.of()).stream()
        .flatMap(
            spec ->
                spec.path("devices")
                    .valueStream()
                    .map(device -> new Device(spec.path("driver").asText(), device)))
        .toList();
  }

  private static List<Device> selected(List<Device> devices, DeviceClass kind) {
    return devices.stream().filter(device -> kind.maySelect(device.driver, device.object)).toList();
  }

  private static boolean isHealthy(Device device) {
    return device
        .object
        .path("taints")
        .valueStream()
        .noneMatch(taint -> taint.path("effect").asText().matches("NoSchedule|NoExecute"));
  }
}
