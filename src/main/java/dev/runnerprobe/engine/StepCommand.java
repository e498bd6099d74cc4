package dev.runnerprobe.engine;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A workflow command in a step's output: {@code ::name key=value,key=value::data}, or the older
 * {@code ##[name key=value;]data}.
 */
record StepCommand(String name, Map<String, String> properties, String data) {
  /** Null for a line that has the form of none. */
  static @Nullable StepCommand parse(String line) {
    String text = line.stripLeading();
    int end = text.startsWith("::") ? text.indexOf("::", 2) : -1;
    if (end >= 0) {
      return of(text.substring(2, end), ",", text.substring(end + 2));
    }
    int start = text.indexOf("##[");
    end = start < 0 ? -1 : text.indexOf(']', start);
    return end < 0
        ? null
        : of(
            text.substring(start + 3, end),
            ";",
            text.substring(end + 1).replace("%3B", ";").replace("%5D", "]"));
  }

  private static StepCommand of(String head, String separator, String data) {
    String[] words = head.split(" ", 2);
    Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String property : (words.length < 2 ? "" : words[1].strip()).split(separator)) {
      String[] pair = property.split("=", 2);
      if (pair.length == 2 && !pair[1].isEmpty()) {
        String value =
            separator.equals(",")
                ? pair[1].replace("%3A", ":").replace("%2C", ",")
                : pair[1].replace("%3B", ";").replace("%5D", "]");
        properties.put(pair[0].strip(), unescape(value));
      }
    }
    return new StepCommand(words[0].toLowerCase(Locale.ROOT), properties, unescape(data));
  }

  private static String unescape(String text) {
    return text.replace("%0D", "\r").replace("%0A", "\n").replace("%25", "%");
  }
}
