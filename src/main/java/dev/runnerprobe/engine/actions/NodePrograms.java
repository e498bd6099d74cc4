package dev.runnerprobe.engine.actions;

import dev.runnerprobe.process.Subprocess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Node programs on the user's PATH. Each is asked for its version once, when it is needed. */
public final class NodePrograms {
  private static final Pattern VERSION = Pattern.compile("(?m)^v(\\d{1,4})\\.\\d+");
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private final Path folder;
  private final Map<String, String> environment;
  private final Map<String, Integer> majors = new ConcurrentHashMap<>();

  /** They are asked in this folder. */
  public NodePrograms(Path folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
  }

  /** The major version in what {@code node --version} printed; 0 where there is none. */
  public static int major(String printed) {
    Matcher version = VERSION.matcher(printed);
    return version.find() ? Integer.parseInt(version.group(1)) : 0;
  }

  /**
   * The first of this major version or a later one.
   *
   * @throws IOException if there is none
   */
  public String atLeast(int wanted) throws IOException, InterruptedException {
    int newest = 0;
    for (String entry : environment.getOrDefault("PATH", "").split(File.pathSeparator)) {
      String program = Subprocess.locate("node", entry);
      int major = program == null ? 0 : majorOf(program);
      if (program != null && major >= wanted) {
        return program;
      }
      newest = Math.max(newest, major);
    }
    throw new ActionFailure(
        "it needs Node %d or later, and your PATH has %s; install that"
            .formatted(wanted, newest == 0 ? "no node" : "only Node " + newest));
  }

  private int majorOf(String program) throws InterruptedException {
    Integer major = majors.get(program);
    if (major == null) {
      try {
        major =
            major(
                new Subprocess(List.of(program, "--version"), folder, environment)
                    .run("", LIMIT)
                    .out());
      } catch (IOException broken) {
        major = 0;
      }
      majors.put(program, major);
    }
    return major;
  }
}
