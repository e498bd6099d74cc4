package dev.runnerprobe.config;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.project.Build;
import dev.runnerprobe.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The settings file that a repository starts with. */
public final class StarterSettings {
  /** What YAML reads as it is written, even in a list on one line. */
  private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[\\w.][\\w./+=-]*");

  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}&&[\\x00-\\uffff]]");

  private StarterSettings() {}

  /** Has what was found, and shows the other keys as comments. */
  public static String text(ProjectFiles found, List<Build> builds, List<FoundRunner> runners) {
    return """
        # Settings for runnerprobe. Every key is optional; paths start at the repository's root.

        # The probe workflow to dispatch.
        workflow: runnerprobe.yml

        # The profiles to choose among. With none, a built-in list is used.
        %s
        %s

        # What each runner label should be.
        %s
        %s

        # Another level for a finding: off, info, warning or error.
        # rules:
        #   label-mismatch: error
        """
        .formatted(
            first("profiles-from", found.profileFiles(), "backends.yaml"),
            section(
                "profiles",
                profiles(builds),
                "nvidia-cuda128: {glibc: \"2.28\", min-memory: 30GiB}"),
            first("runners-from", found.runnerFiles(), ".github/backends.json"),
            section(
                "runners",
                runners(runners),
                "h100: {profile: nvidia-cuda128, gpu: H100, count: 8}"));
  }

  /** The lines under {@code profiles:}. */
  public static List<String> profiles(List<Build> builds) {
    List<String> lines = new ArrayList<>();
    for (Build build : builds) {
      List<String> keys = new ArrayList<>();
      ProfileKeys.of(build.definition())
          .forEach(
              (key, texts) ->
                  keys.add(key + ": " + (texts.size() == 1 ? value(texts.get(0)) : list(texts))));
      entry(build.name(), keys, build.position(), lines);
    }
    return lines;
  }

  /** The lines under {@code runners:}. */
  public static List<String> runners(List<FoundRunner> runners) {
    List<String> lines = new ArrayList<>();
    for (FoundRunner runner : runners) {
      List<String> keys = new ArrayList<>();
      if (runner.group() != null) {
        keys.add(line("group", runner.group()));
        keys.add("labels: " + list(runner.labels()));
      }
      if (runner.profile() != null) {
        keys.add(line("profile", runner.profile()));
      }
      entry(runner.name(), keys, runner.position(), lines);
    }
    return lines;
  }

  /** The file and the line. */
  private static String origin(Position position) {
    return UNPRINTABLE.matcher(position.file()).replaceAll("?") + ":" + position.line();
  }

  /** The line that gives a key its value, quoted where YAML would misread it. */
  public static String line(String key, String text) {
    return key + ": " + value(text);
  }

  private static void entry(String name, List<String> keys, Position position, List<String> lines) {
    lines.add(
        "  " + value(name) + (keys.isEmpty() ? ": {}" : ":") + "  # from " + origin(position));
    keys.forEach(key -> lines.add("    " + key));
  }

  private static String value(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    return '"'
        + UNPRINTABLE
            .matcher(text.replace("\\", "\\\\").replace("\"", "\\\""))
            .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)))
        + '"';
  }

  private static String list(List<String> texts) {
    return texts.stream().map(StarterSettings::value).collect(joining(", ", "[", "]"));
  }

  private static String section(String key, List<String> lines, String example) {
    return lines.isEmpty()
        ? "# " + key + ":\n#   " + example
        : key + ":\n" + String.join("\n", lines);
  }

  private static String first(String key, List<String> paths, String example) {
    return paths.isEmpty() ? "# " + line(key, example) : line(key, paths.get(0));
  }
}
