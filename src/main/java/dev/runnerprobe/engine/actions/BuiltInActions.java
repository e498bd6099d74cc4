package dev.runnerprobe.engine.actions;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in actions of one run. */
public final class BuiltInActions {
  /**
   * Touches no file until a step needs it.
   *
   * @param tree the root of the user's working tree, which is only read
   * @param artifacts the folder for this run's artifacts, one folder in it for each
   * @param cache the folder that keeps caches between runs, for all repositories: {@link
   *     #cacheHome}
   */
  public BuiltInActions(Path tree, Path artifacts, Path cache) {}

  /** Where caches last, by {@code XDG_CACHE_HOME} or else {@code HOME}. */
  public static Path cacheHome(Map<String, String> environment) {
    Path named = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    return (named.isAbsolute() ? named : home.resolve(".cache"))
        .resolve("runnerprobe/actions-cache");
  }

  /** The action for a step's {@code uses}, such as {@code actions/cache/save@v4}, or null. */
  public @Nullable Action find(String uses) {
    return null;
  }
}
