package dev.runnerprobe.config;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A profile that the settings give a label, and where. Several labels have commas between them. */
public record Assignment(String labels, String profile, Position position) {

  /**
   * The assignments in the project's list of runners, then those in {@code runners:}, which replace
   * them. Both have been checked.
   */
  static List<Assignment> in(@Nullable YamlNode list, @Nullable YamlNode own) {
    List<Assignment> all = new ArrayList<>();
    if (list != null) {
      for (YamlNode row : RunnerList.rows(list)) {
        YamlNode profile = row.get("backend") != null ? row.get("backend") : row.get("vendor");
        if (profile instanceof YamlNode.Scalar name && RunnerList.isEnabled(row)) {
          all.add(new Assignment(RunnerList.label(row), name.value(), name.position()));
        }
      }
    }
    for (YamlNode.Entry entry : RunnerList.entries(own)) {
      YamlNode profile = entry.value().get("profile");
      if (profile != null) {
        all.removeIf(earlier -> earlier.labels.equalsIgnoreCase(entry.key()));
      }
      if (profile instanceof YamlNode.Scalar name) {
        List<String> labels = Fields.lenient(entry.value(), "a runner").texts("labels");
        all.add(
            new Assignment(
                labels.isEmpty() ? entry.key() : String.join(",", labels),
                name.value(),
                name.position()));
      }
    }
    return all;
  }
}
