package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's container, or one of its services. A text that is not given is empty.
 *
 * @param service the service's name; null for the job's own container
 */
public record ContainerSpec(
    @Nullable String service,
    String image,
    String options,
    Map<String, String> env,
    List<String> ports,
    List<String> volumes,
    Map<String, String> credentials,
    String entrypoint,
    String command) {

  /**
   * The job's own comes first. One with an empty image is none. Throws {@link ExpressionException}
   * where they cannot be evaluated.
   */
  public static List<ContainerSpec> of(Workflow.Job job, Contexts contexts) {
    List<ContainerSpec> all = new ArrayList<>();
    all.add(of(null, contexts.value(job.container())));
    contexts
        .mapping(job.services())
        .entries()
        .forEach((name, service) -> all.add(of(name, service)));
    all.removeIf(each -> each.image.isEmpty());
    return all;
  }

  private static ContainerSpec of(@Nullable String service, Value value) {
    Value.Obj keys =
        value instanceof Value.Obj mapping ? mapping : Value.object(Map.of("image", value));
    String image = Coercion.text(keys.get("image")).strip();
    return new ContainerSpec(
        service,
        requireNonNullElse(Uses.imageOf(image), image),
        Coercion.text(keys.get("options")),
        texts(keys.get("env")),
        Scope.items(keys.get("ports")),
        Scope.items(keys.get("volumes")),
        texts(keys.get("credentials")),
        Coercion.text(keys.get("entrypoint")),
        Coercion.text(keys.get("command")));
  }

  private static Map<String, String> texts(Value value) {
    return value instanceof Value.Obj mapping
        ? mapping.entries().entrySet().stream()
            .collect(
                toMap(
                    Map.Entry::getKey,
                    each -> Coercion.text(each.getValue()),
                    (one, same) -> one,
                    LinkedHashMap::new))
        : Map.of();
  }

  /** For people. */
  public String description() {
    return description(service, image);
  }

  static String description(@Nullable String service, String image) {
    return service == null
        ? "the container " + image
        : "the service " + service + " (" + image + ")";
  }
}
