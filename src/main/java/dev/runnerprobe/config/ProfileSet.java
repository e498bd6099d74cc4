package dev.runnerprobe.config;

import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.yaml.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The profiles of one file, not yet interpreted, so that the settings can override any key. */
record ProfileSet(String file, Map<String, Fields> byName) {
  static final ProfileSet NONE = new ProfileSet("", Map.of());

  static ProfileSet inSettings(String file, @Nullable YamlNode profiles) {
    Map<String, Fields> byName = new LinkedHashMap<>();
    if (profiles != null) {
      for (YamlNode.Entry entry : profiles.asEntries("profiles")) {
        byName.put(entry.key(), Fields.strict(entry.value(), what(entry), ProfileKeys.ALL));
      }
    }
    return new ProfileSet(file, byName);
  }

  static ProfileSet inFile(YamlNode document) {
    String key = document.get("backends") == null ? "profiles" : "backends";
    YamlNode profiles = document.get(key);
    if (profiles == null || profiles.asEntries(key).isEmpty()) {
      throw new InputException(
          document.position(),
          "no profiles found: expected \"backends:\" or \"profiles:\", with each profile's name as a key under it"
              + (document instanceof YamlNode.Sequence
                  ? ". A list of runner labels belongs in runners-from"
                  : ""));
    }
    Map<String, Fields> byName = new LinkedHashMap<>();
    for (YamlNode.Entry entry : profiles.asEntries(key)) {
      byName.put(entry.key(), Fields.lenient(entry.value(), what(entry)));
    }
    return new ProfileSet(document.position().file(), byName);
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  /** These profiles with the overlay's keys laid over them, then the overlay's further profiles. */
  List<ProfileDefinition> definitionsUnder(ProfileSet overlay) {
    Map<String, Fields> merged = new LinkedHashMap<>(byName);
    overlay.byName.forEach((name, fields) -> merged.merge(name, fields, Fields::under));
    return merged.entrySet().stream()
        .map(entry -> ProfileKeys.definition(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static String what(YamlNode.Entry profile) {
    return "profile " + profile.key();
  }
}
