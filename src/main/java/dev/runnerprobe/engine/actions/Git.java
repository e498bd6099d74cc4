package dev.runnerprobe.engine.actions;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs git in one repository, with no hooks, no upkeep and no protocol but local files. */
record Git(Path folder, Map<String, String> environment) {
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final int OUTPUT_LIMIT = 16 << 20;

  private static final List<String> SETTINGS =
      List.of(
          "core.hooksPath=/dev/null",
          "core.fsmonitor=false",
          "core.quotePath=true",
          "core.safecrlf=false",
          "gc.auto=0",
          "maintenance.auto=false",
          "submodule.recurse=false");

  Git in(Path other) {
    return new Git(other, environment);
  }

  String run(String... arguments) throws IOException, InterruptedException {
    return feed("", List.of(arguments));
  }

  /** The answer, or the empty string where git has none. */
  String ask(String... arguments) throws IOException, InterruptedException {
    Subprocess.Result result = start("", List.of(arguments));
    return result.succeeded() ? result.out().strip() : "";
  }

  String feed(String input, List<String> arguments) throws IOException, InterruptedException {
    Subprocess.Result result = start(input, arguments);
    if (!result.succeeded()) {
      String reason = result.timedOut() ? "it did not end in time" : result.err().strip();
      throw new ActionFailure(
          "git %s failed in %s: %s".formatted(arguments.get(0), folder, reason));
    }
    if (result.out().length() >= OUTPUT_LIMIT) {
      throw new ActionFailure(folder + " has too many files: git's list of them is over 16 MiB");
    }
    return result.out();
  }

  private Subprocess.Result start(String input, List<String> arguments)
      throws IOException, InterruptedException {
    Map<String, String> variables = new HashMap<>(environment);
    GitVariables.removeFrom(variables);
    variables.put("GIT_OPTIONAL_LOCKS", "0");
    variables.put("GIT_ALLOW_PROTOCOL", "file");
    variables.put("GIT_NO_LAZY_FETCH", "1");
    variables.put("GIT_LFS_SKIP_SMUDGE", "1");
    variables.put("GIT_CEILING_DIRECTORIES", String.valueOf(folder.toRealPath().getParent()));
    List<String> command = new ArrayList<>(List.of("git"));
    SETTINGS.forEach(setting -> command.addAll(List.of("-c", setting)));
    command.addAll(arguments);
    try {
      return new Subprocess(command, folder, variables).run(input, LIMIT);
    } catch (IOException notStarted) {
      throw new ActionFailure("checking out a repository needs git: " + notStarted.getMessage());
    }
  }
}
