package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.Trees;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A run's own folder, outside the working tree. */
record RunFolder(Path root) {
  /** One job's part of it. */
  record JobFolders(Path root, Path work, Path workspace) {
    Path temp() {
      return work.resolve("_temp");
    }

    Path files() {
      return temp().resolve("_runner_file_commands");
    }

    Path actions() {
      return work.resolve("_actions");
    }

    boolean isWorkspaceEmpty() {
      String[] names = workspace.toFile().list();
      return names != null && names.length == 0;
    }

    void create() throws IOException {
      for (Path folder : List.of(workspace, files())) {
        if (!folder.toFile().mkdirs()) {
          Files.createDirectories(folder);
        }
      }
    }
  }

  /** Throws {@link InputException} where it cannot be made. */
  static RunFolder create(Path tree, Map<String, String> environment) {
    List<Path> places =
        Stream.of(
                environment.getOrDefault("TMPDIR", ""),
                System.getProperty("java.io.tmpdir"),
                "/var/tmp")
            .map(Path::of)
            .filter(place -> place.isAbsolute() && Files.isDirectory(place))
            .map(RunFolder::real)
            .toList();
    Path place =
        places.stream()
            .filter(each -> tree.getParent() == null || !each.startsWith(real(tree)))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "there is no folder for workspaces outside "
                            + tree
                            + "; set TMPDIR to one"));
    while (true) {
      try {
        // The JDK's own temporary names cost the start of a SecureRandom.
        Path folder =
            place.resolve("runnerprobe-" + Long.toUnsignedString(new Random().nextLong(), 36));
        return new RunFolder(
            Files.createDirectory(
                folder,
                PosixFilePermissions.asFileAttribute(
                    PosixFilePermissions.fromString("rwx------"))));
      } catch (FileAlreadyExistsException taken) {
        // Another name will do.
      } catch (IOException e) {
        throw InputException.cannot("make a folder in", place, e);
      }
    }
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }

  /** As on a runner, the workspace repeats the repository's name. */
  JobFolders job(int number, String repositoryName) {
    Path own = root.resolve(String.valueOf(number));
    Path work = own.resolve("work");
    return new JobFolders(own, work, work.resolve(repositoryName).resolve(repositoryName));
  }

  /** Returns whether the folder is gone. */
  static boolean remove(Path folder) {
    try {
      Trees.delete(folder);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
