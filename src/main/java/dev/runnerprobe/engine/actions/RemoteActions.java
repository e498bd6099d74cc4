package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.git.CachedCommit;
import dev.runnerprobe.engine.git.RemoteRef;
import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.Uses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The actions and workflows of other repositories, for one run. Any thread may ask. */
public final class RemoteActions {
  private final RemoteRepositories repositories;
  private final Path folder;
  private final Map<String, String> environment;
  private final Consumer<String> log;
  private final Map<CachedCommit, Path> roots = new HashMap<>();
  private final Map<Uses, String> commitIds = new ConcurrentHashMap<>();
  private final Map<Uses, ActionManifest> manifests = new ConcurrentHashMap<>();

  /**
   * Touches no file until it is asked.
   *
   * @param folder for this run's copies, since an action may write to its own files
   */
  public RemoteActions(
      RemoteRepositories repositories,
      Path folder,
      Map<String, String> environment,
      Consumer<String> log) {
    this.repositories = repositories;
    this.folder = folder;
    this.environment = environment;
    this.log = log;
  }

  public RemoteRepositories repositories() {
    return repositories;
  }

  public RemoteRef refOf(Uses uses) {
    String site = uses.site().isEmpty() ? repositories.access().actionsSite() : uses.site();
    return new RemoteRef(site, uses.repository(), uses.version(), null);
  }

  public CachedCommit commit(Uses uses) throws IOException, InterruptedException {
    CachedCommit commit = repositories.get(refOf(uses), "", log);
    commitIds.put(uses, commit.id());
    return commit;
  }

  /** For one that this run has fetched already. It does not block. */
  public String commitOfFetched(Uses uses) {
    return requireNonNull(commitIds.get(uses));
  }

  /** The root of the copy that this run's jobs share. */
  public Path root(Uses uses) throws IOException, InterruptedException {
    CachedCommit commit = commit(uses);
    synchronized (roots) {
      Path root = roots.get(commit);
      if (root == null) {
        root = uses.rootIn(folder.resolve(String.valueOf(roots.size())));
        commit.export(root, environment);
        roots.put(commit, root);
      }
      return root;
    }
  }

  /** Throws {@link InputException} for one that is invalid. */
  public ActionManifest manifest(Uses uses) throws IOException, InterruptedException {
    ActionManifest manifest = manifests.get(uses);
    if (manifest == null) {
      Path file = ActionManifest.fileIn(uses.under(root(uses)));
      if (file == null) {
        throw new IOException(
            "it has no action.yml and no Dockerfile; check its path and its version");
      }
      manifest = ActionManifest.read(file, uses.written() + "/" + file.getFileName());
      manifests.put(uses, manifest);
    }
    return manifest;
  }
}
