package dev.runnerprobe.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the folder that paths in the settings start from. */
public final class RepositoryRoot {
  private RepositoryRoot() {}

  /** The nearest folder at or above this one with {@code .git} or a settings file, else itself. */
  public static Path of(Path folder) {
    return find(folder).orElse(folder.toAbsolutePath().normalize());
  }

  /** As {@link #of}, but empty where there is none. */
  public static Optional<Path> find(@Nullable Path folder) {
    for (Path at = folder == null ? null : folder.toAbsolutePath().normalize();
        at != null;
        at = at.getParent()) {
      // In a work tree or a submodule, .git is a file.
      if (Files.exists(at.resolve(".git")) || SettingsFile.nameIn(at) != null) {
        return Optional.of(at);
      }
    }
    return Optional.empty();
  }
}
