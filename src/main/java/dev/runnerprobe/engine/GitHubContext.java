package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.expression.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The {@code github} context at one place of a run.
 *
 * @param texts the entries that are also variables
 */
record GitHubContext(Map<String, String> texts, Value event, String token) {
  GitHubContext with(Map<String, String> more) {
    Map<String, String> all = new LinkedHashMap<>(texts);
    all.putAll(more);
    return new GitHubContext(all, event, token);
  }

  Value.Obj value() {
    Map<String, Value> entries = new LinkedHashMap<>(Value.texts(texts).entries());
    entries.put("ref_protected", Value.of(false));
    entries.put("event", event);
    entries.put("token", Value.of(token));
    return Value.object(entries);
  }
}
