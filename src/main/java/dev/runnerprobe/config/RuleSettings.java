package dev.runnerprobe.config;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.RuleLevels;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.yaml.YamlNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code rules:}. */
final class RuleSettings {
  // A YAML 1.1 tool that rewrites the file turns a bare "off" into "false".
  private static final Pattern LEVEL = Pattern.compile("(?i)(off|false)|info|warning|error");

  private RuleSettings() {}

  static RuleLevels read(@Nullable YamlNode rules) {
    if (rules == null) {
      return RuleLevels.DEFAULT;
    }
    Fields fields = Fields.lenient(rules, "rules");
    Set<String> off = new HashSet<>();
    Map<String, Severity> changed = new HashMap<>();
    for (YamlNode.Entry rule : rules.asEntries("rules")) {
      if (!FindingKind.configurableIds().contains(rule.key())) {
        throw new InputException(
            rule.position(),
            "unknown finding \"%s\" in rules%s The ids are those that a report shows"
                .formatted(rule.key(), Spelling.hint(rule.key(), FindingKind.configurableIds())));
      }
      Matcher level = fields.match(rule.key(), LEVEL, "off, info, warning or error");
      if (level == null) {
        throw fields.refuse(rule.key(), "needs a level: off, info, warning or error");
      }
      if (level.group(1) != null) {
        off.add(rule.key());
      } else {
        changed.put(rule.key(), Severity.valueOf(level.group().toUpperCase(Locale.ROOT)));
      }
    }
    return new RuleLevels(Set.copyOf(off), Map.copyOf(changed));
  }
}
