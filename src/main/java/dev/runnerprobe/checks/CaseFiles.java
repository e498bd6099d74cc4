package dev.runnerprobe.checks;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.yaml.Yaml;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Finds and reads test cases. */
public final class CaseFiles {

  private CaseFiles() {}

  /**
   * Reads each named file, and each {@code .yml} file under a named folder.
   *
   * @param base where the paths start
   * @param warnings told of files that are left out
   * @throws InputException naming every invalid file, or a duplicate id or a cycle
   */
  public static Cases read(Path base, List<Path> paths, Consumer<String> warnings) {
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths) {
      try {
        for (Path file : filesAt(base, path, warnings)) {
          files.putIfAbsent(base.resolve(file).toRealPath(), file);
        }
      } catch (IOException e) {
        throw InputException.cannot("read", path, e);
      }
    }
    List<TestCase> cases = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    files.forEach(
        (real, typed) -> {
          try {
            cases.add(CaseReader.read(Yaml.read(real, typed.toString())));
          } catch (InputException e) {
            errors.add(e.getMessage());
          }
        });
    if (!errors.isEmpty()) {
      throw new InputException(errors);
    }
    return Cases.of(cases);
  }

  private static List<Path> filesAt(Path base, Path path, Consumer<String> warnings)
      throws IOException {
    Path folder = base.resolve(path);
    if (!Files.isDirectory(folder)) {
      return List.of(path);
    }
    List<Path> found = new ArrayList<>();
    for (Path file : visibleFiles(folder)) {
      Path typed = path.resolve(folder.relativize(file));
      if (file.toString().endsWith(".yml")) {
        found.add(typed);
      } else if (file.toString().endsWith(".yaml")) {
        warnings.accept(typed + " is left out: a folder is searched for .yml files only");
      }
    }
    if (found.isEmpty()) {
      throw new InputException("there is no .yml file under " + path);
    }
    return found;
  }

  private static Set<Path> visibleFiles(Path root) throws IOException {
    Set<Path> files = new TreeSet<>();
    Files.walkFileTree(
        root,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(root) && isHidden(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!isHidden(file)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            if (cause instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw cause;
          }
        });
    return files;
  }

  private static boolean isHidden(Path file) {
    return String.valueOf(file.getFileName()).matches("\\..*|node_modules");
  }
}
