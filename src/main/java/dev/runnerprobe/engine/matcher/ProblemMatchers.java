package dev.runnerprobe.engine.matcher;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.CountedText;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Json;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The problem matchers that a job's steps have added. The newest is tried first. */
public final class ProblemMatchers {
  private static final int LIMIT_MIB = 1;

  private final Path workspace;
  private final Consumer<String> warn;
  private final Deque<Map.Entry<String, ProblemMatcher>> byOwner = new ArrayDeque<>();

  /** An annotation. Its properties are {@code file}, {@code line} and {@code col}. */
  public record Match(String level, String message, Map<String, String> properties) {}

  public ProblemMatchers(Path workspace, Consumer<String> warn) {
    this.workspace = workspace;
    this.warn = warn;
  }

  public boolean isEmpty() {
    return byOwner.isEmpty();
  }

  /** Throws {@link InputException} for a file that is missing or invalid. */
  public void add(String file) {
    for (JsonNode config : read(file)) {
      String owner = config.path("owner").asText("");
      if (owner.isEmpty()) {
        throw new InputException("a matcher in " + file + " has no \"owner\"");
      }
      ProblemMatcher matcher = new ProblemMatcher(config);
      remove(owner);
      byOwner.addFirst(Map.entry(owner, matcher));
    }
  }

  public void remove(String owner) {
    byOwner.removeIf(each -> each.getKey().equalsIgnoreCase(owner));
  }

  /** Removes the owners that the file has. It fails as {@link #add} does. */
  public void removeAllOf(String file) {
    read(file).forEach(config -> remove(config.path("owner").asText("")));
  }

  private JsonNode read(String file) {
    try {
      return Json.MAPPER
          .reader()
          .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .readTree(Decoding.read(workspace.resolve(file), file, LIMIT_MIB))
          .path("problemMatcher");
    } catch (JsonProcessingException e) {
      throw new InputException(file + " is not JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** A match of several lines does not go on into another step. */
  public void reset() {
    byOwner.forEach(each -> each.getValue().reset());
  }

  /**
   * The annotation that this line completes, or null.
   *
   * @param onHost gives this machine's name for a path that the step printed
   */
  public @Nullable Match match(String line, UnaryOperator<String> onHost) {
    for (Map.Entry<String, ProblemMatcher> each : List.copyOf(byOwner)) {
      try {
        Map<String, String> fields = each.getValue().match(line);
        if (fields != null) {
          byOwner.stream()
              .filter(other -> !other.equals(each))
              .forEach(other -> other.getValue().reset());
          Match match = annotation(fields, onHost);
          if (match != null) {
            return match;
          }
        }
      } catch (CountedText.TooManyReads | StackOverflowError tooHard) {
        remove(each.getKey());
        warn.accept(
            "the problem matcher "
                + each.getKey()
                + " is removed, since it took too long on a line");
      }
    }
    return null;
  }

  private @Nullable Match annotation(Map<String, String> fields, UnaryOperator<String> onHost) {
    String message = fields.getOrDefault("message", "");
    String level = fields.getOrDefault("severity", "").toLowerCase(Locale.ROOT);
    if (message.isBlank() || !level.matches("|error|warning|notice")) {
      return null;
    }
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put(
        "file",
        inWorkspace(fields.getOrDefault("file", ""), fields.getOrDefault("fromPath", ""), onHost));
    properties.put("line", fields.getOrDefault("line", ""));
    properties.put("col", fields.getOrDefault("column", ""));
    properties.values().removeIf(String::isEmpty);
    return new Match(level.isEmpty() ? "error" : level, message, properties);
  }

  /** Its path in the checkout that holds it. As on GitHub, a file that is not there has none. */
  private String inWorkspace(String file, String fromPath, UnaryOperator<String> onHost) {
    try {
      Path path =
          workspace
              .resolve(onHost.apply(Path.of(fromPath).resolveSibling(file).toString()))
              .normalize();
      if (!path.startsWith(workspace) || !Files.isRegularFile(path)) {
        return "";
      }
      Path root = requireNonNull(path.getParent());
      while (!root.equals(workspace) && !Files.isDirectory(root.resolve(".git"))) {
        root = requireNonNull(root.getParent());
      }
      return root.relativize(path).toString();
    } catch (InvalidPathException noPath) {
      return "";
    }
  }
}
