package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run's artifacts, a folder for each. Callers hold its lock while they read or change it. */
final class Artifacts {
  record Artifact(int id, String name, Path folder, ActionVersion release, Instant created) {}

  private static final Pattern BAD_IN_PATH = Pattern.compile("[\":<>|*?\r\n]");
  private static final Pattern BAD_IN_NAME = Pattern.compile("[\":<>|*?\r\n\\\\/]|^\\.\\.?$");

  private final Path folder;
  private final Map<String, Artifact> byName = new LinkedHashMap<>();
  private int lastId;

  Artifacts(Path folder) {
    this.folder = folder;
  }

  static void checkName(String name) throws ActionFailure {
    check(BAD_IN_NAME, name, "name");
  }

  static void checkPath(Path path) throws ActionFailure {
    check(BAD_IN_PATH, path.toString(), "path");
  }

  private static void check(Pattern bad, String text, String what) throws ActionFailure {
    Matcher found = bad.matcher(text);
    if (found.find()) {
      throw new ActionFailure(
          "GitHub allows no '%s' in an artifact's %s: %s".formatted(found.group(), what, text));
    }
  }

  Path folder() {
    return folder;
  }

  List<Artifact> all() {
    return List.copyOf(byName.values());
  }

  @Nullable Artifact named(String name) {
    return byName.get(name);
  }

  /** A folder to gather files in, so that an upload that fails leaves nothing. */
  Path draft() throws IOException {
    return Files.createTempDirectory(Files.createDirectories(folder), ".upload");
  }

  /** Takes the draft's files, in place of any artifact of that name or else added to it. */
  Artifact add(String name, Path draft, ActionVersion release, boolean merge) throws IOException {
    Path place = PathPattern.resolve(folder, name);
    if (merge && byName.containsKey(name)) {
      Trees.copy(draft, place);
    } else {
      Trees.delete(place);
      Files.move(draft, place);
    }
    Artifact artifact = new Artifact(++lastId, name, place, release, Instant.now());
    byName.put(name, artifact);
    return artifact;
  }

  void remove(Artifact artifact) throws IOException {
    byName.remove(artifact.name());
    Trees.delete(artifact.folder());
  }

  /** An artifact keeps no mode, which is why a program that went through one does not start. */
  static void copyContent(Path from, Path to) throws IOException {
    Trees.stopIfInterrupted();
    Files.createDirectories(Trees.real(requireNonNull(to.getParent())));
    Files.deleteIfExists(to);
    Files.copy(from, to);
    Files.setPosixFilePermissions(to, PosixFilePermissions.fromString("rw-r--r--"));
  }
}
