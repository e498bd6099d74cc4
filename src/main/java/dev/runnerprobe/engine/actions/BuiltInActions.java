package dev.runnerprobe.engine.actions;

import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.workflow.Uses;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in actions of one run. */
public final class BuiltInActions {
  private final WorkingTree tree;
  private final Checkout checkout;
  private final Artifacts artifacts;
  private final CacheStore caches;
  private final ResultsServer results;

  /**
   * Touches no file until a step needs it.
   *
   * @param tree the root of the user's working tree, which is only read
   * @param artifacts the folder for this run's artifacts, one folder in it for each
   * @param cache the folder that keeps caches between runs, for all repositories: {@link
   *     #cacheHome}
   */
  public BuiltInActions(Path tree, Path artifacts, Path cache, RemoteRepositories repositories) {
    this.tree = new WorkingTree(tree);
    this.checkout = new Checkout(this.tree, List.of(artifacts, cache), repositories);
    this.artifacts = new Artifacts(artifacts);
    this.caches =
        new CacheStore(cache, tree.toAbsolutePath().normalize().toString(), CacheStore.LIMIT);
    this.results = new ResultsServer(this.artifacts, caches);
  }

  /** Where caches last, by {@code XDG_CACHE_HOME} or else {@code HOME}. */
  public static Path cacheHome(Map<String, String> environment) {
    Path named = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    return (named.isAbsolute() ? named : home.resolve(".cache"))
        .resolve("runnerprobe/actions-cache");
  }

  /** What serves the same caches and artifacts to JavaScript actions. */
  public ResultsServer results() {
    return results;
  }

  /** Stops that server, if it was started. */
  public void close() {
    results.close();
  }

  /** Where fetched commits last. */
  public static Path repositoriesHome(Map<String, String> environment) {
    return cacheHome(environment).resolveSibling("repositories");
  }

  /** The action for a step's {@code uses}, such as {@code actions/cache/save@v4}, or null. */
  public @Nullable Action find(Uses uses) {
    ActionVersion release = ActionVersion.of(uses.version());
    return switch (uses.name().toLowerCase(Locale.ROOT)) {
      case "actions/checkout" -> checkout;
      case "actions/cache" -> new Cache(Cache.Part.BOTH, release, caches, tree);
      case "actions/cache/restore" -> new Cache(Cache.Part.RESTORE, release, caches, tree);
      case "actions/cache/save" -> new Cache(Cache.Part.SAVE, release, caches, tree);
      case "actions/upload-artifact" -> new UploadArtifact(release, artifacts);
      case "actions/download-artifact" -> new DownloadArtifact(release, artifacts, tree);
      default -> null;
    };
  }
}
