package dev.runnerprobe.testing;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a command away from real registries and daemons, and from the user's logins and cached
 * images.
 */
public final class Offline {
  public static final String FETCH = "RUNNERPROBE_FETCH";

  /** For act. */
  public static final List<String> FLAGS = List.of("--env", FETCH + "=false");

  private static final Path NOWHERE = Path.of("target/offline").toAbsolutePath();

  private Offline() {}

  /** A test that starts a registry on loopback sets {@link #FETCH} itself. */
  public static Map<String, String> with(Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(variables);
    all.putIfAbsent(FETCH, "false");
    all.putIfAbsent("DOCKER_HOST", "unix://" + NOWHERE.resolve("docker.sock"));
    // Without a home, there are no logins and no cache. A test's own home is empty.
    String home = all.get("HOME");
    if (home != null && home.equals(System.getenv("HOME"))) {
      all.put("DOCKER_CONFIG", NOWHERE.resolve("docker").toString());
      all.put("XDG_CACHE_HOME", NOWHERE.resolve("cache").toString());
    }
    return all;
  }
}
