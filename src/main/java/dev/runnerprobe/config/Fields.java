package dev.runnerprobe.config;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.yaml.YamlNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys of one mapping. An empty value counts as none. */
record Fields(Map<String, YamlNode> values) {
  static final Fields NONE = new Fields(Map.of());

  /** For other people's files, which have keys of their own. */
  static Fields lenient(YamlNode mapping, String what) {
    Map<String, YamlNode> values = new HashMap<>();
    mapping.asEntries(what).forEach(entry -> values.put(entry.key(), entry.value()));
    return new Fields(values);
  }

  /** For our file, where an unknown key is a mistake that would else pass unseen. */
  static Fields strict(YamlNode mapping, String what, List<String> allowed) {
    for (YamlNode.Entry entry : mapping.asEntries(what)) {
      if (!allowed.contains(entry.key())) {
        throw new InputException(
            entry.position(),
            "unknown key \"%s\" in %s%s"
                .formatted(entry.key(), what, Spelling.choices(entry.key(), allowed)));
      }
    }
    return lenient(mapping, what);
  }

  Fields under(Fields overlay) {
    Map<String, YamlNode> merged = new HashMap<>(values);
    merged.putAll(overlay.values);
    return new Fields(merged);
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  @Nullable YamlNode node(String key) {
    YamlNode node = values.get(key);
    return node instanceof YamlNode.Null ? null : node;
  }

  @Nullable String text(String key) {
    YamlNode node = node(key);
    String text = node == null ? "" : node.asText(key).strip();
    return text.isEmpty() ? null : text;
  }

  /** A list, or one value in its place. */
  List<YamlNode> items(String key) {
    YamlNode node = node(key);
    return node == null
        ? List.of()
        : node instanceof YamlNode.Scalar ? List.of(node) : node.asList(key);
  }

  /** The {@link #items} that are not empty. */
  List<String> texts(String key) {
    return items(key).stream()
        .filter(item -> !(item instanceof YamlNode.Null))
        .map(item -> item.asText("each item of " + key).strip())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  /** The value matched against a form; null if there is no value. */
  @Nullable Matcher match(String key, Pattern form, String expected) {
    String text = text(key);
    if (text == null) {
      return null;
    }
    Matcher matcher = form.matcher(text);
    if (!matcher.matches()) {
      throw refuse(key, "is not " + expected);
    }
    return matcher;
  }

  /** An error at the key's value, which must be there. */
  InputException refuse(String key, String why) {
    YamlNode node = requireNonNull(values.get(key));
    String shown = node instanceof YamlNode.Scalar scalar ? " \"" + scalar.value() + "\"" : "";
    return new InputException(node.position(), key + ":" + shown + " " + why);
  }
}
