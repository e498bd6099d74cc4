package dev.runnerprobe.app.workflow;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.actions.BuiltInActions;
import dev.runnerprobe.engine.actions.RemoteActions;
import dev.runnerprobe.engine.git.RemoteAccess;
import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Uses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The repositories of the workflows that a plan calls. Closing it removes their copies. */
final class CalledRepositories implements AutoCloseable {
  private final RemoteRepositories repositories;
  private final CommandContext context;
  private @Nullable Path folder;
  private @Nullable RemoteActions remote;

  CalledRepositories(RemoteAccess access, CommandContext context) {
    this.repositories =
        new RemoteRepositories(
            access,
            BuiltInActions.repositoriesHome(context.environment()),
            context.environment(),
            "");
    this.context = context;
  }

  /**
   * Null where it is not cached and fetching is off. Throws {@link InputException} where a fetch
   * fails.
   */
  @Nullable Path rootOf(Uses workflow) {
    try {
      if (remote == null) {
        folder = Files.createTempDirectory("runnerprobe-");
        remote =
            new RemoteActions(
                repositories,
                folder,
                context.environment(),
                line -> context.err().println(Escape.terminal(line)));
      }
      return repositories.access().fetch() || repositories.cached(remote.refOf(workflow)) != null
          ? remote.root(workflow)
          : null;
    } catch (IOException e) {
      throw new InputException(
          "the workflow " + workflow.written() + ": " + ActionFailure.describe(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  @Override
  public void close() {
    if (folder != null) {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }
}
