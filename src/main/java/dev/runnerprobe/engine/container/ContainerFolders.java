package dev.runnerprobe.engine.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * The folders of this machine that a job's containers mount.
 *
 * @param work holds the workspace, {@code temp} and {@code actions}
 * @param ownsToolCache false for one that the user named
 * @param externals for copies of Node
 */
public record ContainerFolders(
    Path work,
    Path workspace,
    Path temp,
    Path actions,
    Path commandFiles,
    Path toolCache,
    boolean ownsToolCache,
    Path externals,
    Path eventFile) {
  Path home() {
    return temp.resolve("_github_home");
  }

  Path workflow() {
    return temp.resolve("_github_workflow");
  }

  /** Else the daemon would make them, as root. */
  void create() throws IOException {
    for (Path folder : List.of(actions, externals, home(), workflow())) {
      Files.createDirectories(folder);
    }
    Files.copy(eventFile, workflow().resolve("event.json"), StandardCopyOption.REPLACE_EXISTING);
  }

  /** What every container sees under {@code /github}. */
  PathMap shared() {
    return PathMap.NONE
        .with(home(), "/github/home")
        .with(workflow(), "/github/workflow")
        .with(eventFile, "/github/workflow/event.json");
  }
}
