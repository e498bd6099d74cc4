package dev.runnerprobe.config;

import dev.runnerprobe.advice.Cause;
import dev.runnerprobe.advice.CausePattern;
import dev.runnerprobe.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code causes:}. */
final class CauseSettings {
  private static final List<Cause> CAUSES = List.of(Cause.MACHINE, Cause.PROFILE, Cause.OTHER);

  private CauseSettings() {}

  static List<CausePattern> read(@Nullable YamlNode causes) {
    if (causes == null) {
      return List.of();
    }
    Fields fields = Fields.strict(causes, "causes", CAUSES.stream().map(Cause::id).toList());
    List<CausePattern> patterns = new ArrayList<>();
    for (Cause cause : CAUSES) {
      YamlNode node = fields.node(cause.id());
      if (node != null) {
        for (YamlNode item :
            node instanceof YamlNode.Scalar ? List.of(node) : node.asList(cause.id())) {
          patterns.add(
              CausePattern.of(
                  cause, item.asText("each pattern of " + cause.id()).strip(), item.position()));
        }
      }
    }
    return List.copyOf(patterns);
  }
}
