package dev.runnerprobe.app;

import dev.runnerprobe.binary.BuildContents;
import dev.runnerprobe.binary.BuildReader;
import dev.runnerprobe.profile.FileEvidence;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the files that a SPEC or a profile names, and adds what they show to the profile. */
final class FileLookup {
  /** What is meant as a path, whether or not the file is there. */
  private static final Pattern PATH =
      Pattern.compile(
          "(?s)(?!\\w+://|\\S+ *@)(?:(?:\\.\\.?|~)?/.*|\\.[\\w.-]*|.*(?:/|\\.(?:whl|conda|so(?:\\.\\d+)*|a|tar(?:\\.\\w+)?|tgz|zip)))");

  private final CommandContext context;
  private final Map<Path, BuildContents> read = new HashMap<>();

  FileLookup(CommandContext context) {
    this.context = context;
  }

  /**
   * Whether a SPEC is a path rather than a name. A project may well have a folder called {@code
   * cpu} or {@code torch}, so one plain word is not.
   */
  boolean isPath(String spec) {
    return PATH.matcher(spec).matches() || (spec.matches("(?s).*[/.].*") && exists(spec));
  }

  boolean exists(String path) {
    return !path.isEmpty() && !matches(path).isEmpty();
  }

  /**
   * One profile for each file that a path matches.
   *
   * @throws InputException if there is none
   */
  List<ProfileDefinition> profiles(String path) {
    List<String> found = matches(path);
    if (found.isEmpty()) {
      throw new InputException("cannot read " + path + ": no such file or folder");
    }
    return found.stream().map(ProfileDefinition::ofFile).toList();
  }

  /** A profile's file may not be built yet, so without it the rest of the profile is judged. */
  synchronized ProfileDefinition withEvidence(ProfileDefinition definition) {
    String file =
        definition.file() == null && isPath(definition.name())
            ? definition.name()
            : definition.file();
    if (file == null) {
      return definition;
    }
    List<String> found = matches(file);
    if (found.size() > 1) {
      throw new InputException(
          "profile "
              + definition.name()
              + ": "
              + file
              + " matches "
              + found.size()
              + " files; it must match one");
    }
    if (found.isEmpty()) {
      if (definition.file() != null) {
        context
            .err()
            .println(
                Escape.terminal(
                    "runnerprobe: profile "
                        + definition.name()
                        + " is judged without "
                        + file
                        + ", which is not there"));
      }
      return definition;
    }
    Path path = context.workingFolder().resolve(found.get(0));
    context.files().input(path);
    Runnable done = context.progress().during("reading " + found.get(0));
    BuildContents contents;
    try {
      contents = read.computeIfAbsent(path, any -> BuildReader.read(path, found.get(0)));
    } finally {
      done.run();
    }
    return definition.withEvidence(new FileEvidence(contents, definition));
  }

  /** The last part of a path may have {@code *}, as an action's input meets no shell. */
  private List<String> matches(String path) {
    File file =
        new File(path).isAbsolute()
            ? new File(path)
            : new File(context.workingFolder().toFile(), path);
    if (file.exists()) {
      return List.of(path);
    }
    String pattern = file.getName();
    if (!pattern.matches("[\\w.+*-]*\\*[\\w.+*-]*")
        || !path.endsWith(pattern)
        || !file.getParentFile().isDirectory()) {
      return List.of();
    }
    List<String> found = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(file.getParentFile().toPath(), pattern)) {
      entries.forEach(
          entry ->
              found.add(path.substring(0, path.length() - pattern.length()) + entry.getFileName()));
    } catch (IOException e) {
      throw InputException.cannot("read", path, e);
    }
    return found.stream().sorted().toList();
  }
}
