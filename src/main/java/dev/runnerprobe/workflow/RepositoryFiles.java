package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a repository's workflows name. A path or a link that leads out of the repository
 * names none.
 */
final class RepositoryFiles {
  private static final int LIMIT_MIB = 1;

  private final Path root;
  private final Function<Path, String> naming;
  private final Map<Path, Workflow> workflows = new ConcurrentHashMap<>();
  private final Map<String, Optional<ActionManifest>> actions = new ConcurrentHashMap<>();

  /**
   * @param naming what messages call a file
   */
  RepositoryFiles(Path root, Function<Path, String> naming) {
    this.root = root;
    this.naming = naming;
  }

  Path root() {
    return root;
  }

  Workflow workflow(Path file) {
    return workflows.computeIfAbsent(file, any -> WorkflowReader.read(file, naming.apply(file)));
  }

  /** By its path from the root. */
  @Nullable Path find(String path) {
    try {
      Path file = root.resolve(path).normalize();
      return file.startsWith(root.normalize())
              && Files.isRegularFile(file)
              && file.toRealPath().startsWith(root.toRealPath())
          ? file
          : null;
    } catch (IOException | InvalidPathException e) {
      return null;
    }
  }

  /** Null for one that is missing, unreadable or over the limit. */
  @Nullable Source read(String path) {
    Path file = find(path);
    if (file == null) {
      return null;
    }
    try {
      String name = naming.apply(file);
      return new Source(name, Decoding.read(file, name, LIMIT_MIB).replace("\r\n", "\n"));
    } catch (InputException unreadable) {
      return null;
    }
  }

  /** Null for an action of another repository, and for one that is missing or invalid. */
  @Nullable ActionManifest action(String uses) {
    return uses.startsWith("./")
        ? actions.computeIfAbsent(uses, any -> Optional.ofNullable(readAction(uses))).orElse(null)
        : null;
  }

  private @Nullable ActionManifest readAction(String uses) {
    Path first = find(uses + "/action.yml");
    Path file = first != null ? first : find(uses + "/action.yaml");
    try {
      return file == null ? null : ActionManifest.read(file, naming.apply(file));
    } catch (InputException unreadable) {
      return null;
    }
  }
}
