package dev.runnerprobe.config;

import dev.runnerprobe.yaml.YamlNode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an entry of {@code runners:} sends its jobs.
 *
 * @param labels empty only with a group
 * @param options for the container, where there is an image
 */
public record Placement(
    List<String> labels, @Nullable String group, @Nullable String image, @Nullable String options) {

  /** A name alone is a label, or several with commas between them. */
  static Placement named(String name) {
    return new Placement(
        Stream.of(name.split(",", -1)).map(String::strip).toList(), null, null, null);
  }

  static Placement of(String name, Fields entry) {
    List<String> labels =
        entry.node("labels") == null ? named(name).labels() : entry.texts("labels");
    String group = entry.text("group");
    if (labels.isEmpty() && group == null) {
      throw entry.refuse("labels", "names no label, which only an entry with a group may do");
    }
    if (labels.stream().anyMatch(label -> label.contains(","))) {
      throw entry.refuse("labels", "has a comma in a label; write a list, like [linux, a100]");
    }
    YamlNode node = entry.node("container");
    if (node == null || node instanceof YamlNode.Scalar) {
      return new Placement(labels, group, entry.text("container"), null);
    }
    Fields container = Fields.strict(node, "the container of " + name, List.of("image", "options"));
    if (container.text("image") == null) {
      throw entry.refuse("container", "names no image");
    }
    return new Placement(labels, group, container.text("image"), container.text("options"));
  }
}
