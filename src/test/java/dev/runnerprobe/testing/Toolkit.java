package dev.runnerprobe.testing;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** GitHub's npm packages for JavaScript actions, which {@code .ci/run} installs. */
public final class Toolkit {
  private Toolkit() {}

  /**
   * Finds their {@code node_modules}, or skips the test. It has core, tool-cache, cache and
   * artifact under {@code @actions}, and older releases as {@code cache-4} and {@code artifact-2}.
   * An ES module ignores {@code NODE_PATH}, so put a link to it beside the script or above.
   */
  public static Path modules() throws IOException, InterruptedException {
    Programs.require("node");
    List<String> command = List.of(Programs.require("toolkit-modules").toString());
    Subprocess locate = new Subprocess(command, Path.of("."), Map.of());
    return Path.of(locate.run("", Duration.ofMinutes(1)).out().strip());
  }
}
