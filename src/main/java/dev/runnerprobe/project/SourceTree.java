package dev.runnerprobe.project;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.shell.Script;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The files of one repository. A file may name others, but none outside it. */
final class SourceTree {
  private static final int MAX_MIB = 4;

  /** A lock has a line for each wheel of each package, and reaches several megabytes. */
  private static final int MAX_LOCK_MIB = 16;

  private final Path root;
  private final Consumer<Path> onRead;
  private final Map<Path, TomlFile> tomlFiles = new ConcurrentHashMap<>();

  SourceTree(Path root, Consumer<Path> onRead) {
    this.root = root.toAbsolutePath().normalize();
    this.onRead = onRead;
  }

  Path root() {
    return root;
  }

  /** Its path from the root, which is {@code .} for the root itself. */
  String name(Path file) {
    String name = (file.startsWith(root) ? root.relativize(file) : file).toString();
    return name.isEmpty() ? "." : name.replace(File.separatorChar, '/');
  }

  /** {@link #name} as one word of a command. */
  String word(Path file) {
    String name = name(file);
    return Script.quoted(name.startsWith("-") ? "./" + name : name);
  }

  /**
   * Whether it exists and, once links are followed, is in the repository. A plain folder has no
   * bounds.
   */
  boolean has(Path path) {
    try {
      return path.toRealPath().startsWith(root.toRealPath()) || !Files.exists(root.resolve(".git"));
    } catch (IOException missing) {
      return false;
    }
  }

  boolean hasFile(Path path) {
    return Files.isRegularFile(path) && has(path);
  }

  /** With LF line ends. */
  String text(Path file) {
    onRead.accept(file);
    int limit = file.toString().endsWith(".lock") ? MAX_LOCK_MIB : MAX_MIB;
    return Decoding.read(file, name(file), limit).replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Throws {@link InputException} where it cannot be read or is not TOML. */
  TomlFile toml(Path file) {
    return tomlFiles.computeIfAbsent(file, any -> TomlFile.parse(name(file), text(file)));
  }

  static Path folderOf(Path file) {
    return requireNonNullElse(file.getParent(), file);
  }

  static String fileName(Path file) {
    return String.valueOf(file.getFileName());
  }

  /** Text that is no path gives one that does not exist. */
  static Path resolve(Path folder, String path) {
    try {
      return folder.resolve(path).normalize();
    } catch (InvalidPathException noPath) {
      return folder.resolve(ShellWords.UNKNOWN);
    }
  }
}
