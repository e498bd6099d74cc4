package dev.runnerprobe.engine.container;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The names that a container has for this machine's paths. The longest match counts. */
public record PathMap(Map<String, String> containerByHost) {
  /** For a program that runs on this machine. */
  public static final PathMap NONE = new PathMap(Map.of());

  PathMap with(Path host, String container) {
    Map<String, String> all = new HashMap<>(containerByHost);
    all.put(host.toString(), container);
    return new PathMap(all);
  }

  /** A text that starts with no such path stays as it is. */
  public String inContainer(String text) {
    return translate(text, containerByHost.entrySet().stream());
  }

  /** The reverse of {@link #inContainer}. */
  public String onHost(String text) {
    return translate(
        text,
        containerByHost.entrySet().stream().map(each -> Map.entry(each.getValue(), each.getKey())));
  }

  private static String translate(String text, Stream<Map.Entry<String, String>> pairs) {
    return pairs
        .filter(pair -> text.equals(pair.getKey()) || text.startsWith(pair.getKey() + "/"))
        .max(Comparator.comparingInt(pair -> pair.getKey().length()))
        .map(pair -> pair.getValue() + text.substring(pair.getKey().length()))
        .orElse(text);
  }
}
