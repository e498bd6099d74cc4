package dev.runnerprobe.engine;

import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A working tree whose workflow a test runs. Steps see the folder {@code $OUT}, which outlasts the
 * run.
 */
final class Repo {
  final Path tree;
  final Path out;
  final Path temp;
  final Map<String, String> environment = new HashMap<>();

  Repo(Path folder) throws IOException {
    tree = Files.createDirectory(folder.resolve("tree")).toRealPath();
    out = Files.createDirectory(folder.resolve("out"));
    temp = Files.createDirectory(folder.resolve("temp")).toRealPath();
    environment.putAll(
        Map.of(
            "PATH",
            System.getenv("PATH"),
            "HOME",
            folder.resolve("home").toString(),
            "TMPDIR",
            temp.toString(),
            "OUT",
            out.toString()));
  }

  Repo file(String name, String text) throws IOException {
    Files.createDirectories(tree.resolve(name).getParent());
    Files.writeString(tree.resolve(name), text);
    return this;
  }

  Run workflow(String text, String... flags) throws IOException {
    file(".github/workflows/w.yml", text);
    List<String> arguments = new ArrayList<>(List.of("workflow", "run", ".github/workflows/w.yml"));
    arguments.addAll(List.of(flags));
    if (!arguments.contains("--format")) {
      arguments.addAll(List.of("--format", "json"));
    }
    return Run.in(tree, environment, "", false, arguments.toArray(String[]::new));
  }

  /** Plans the workflow that was run last. */
  Run plan(String... flags) {
    Stream<String> words =
        Stream.concat(Stream.of("workflow", "plan", ".github/workflows/w.yml"), Stream.of(flags));
    return Run.in(tree, environment, "", false, words.toArray(String[]::new));
  }

  /** Each job that has steps is given a label. */
  Run jobs(String jobs, String... flags) throws IOException {
    return workflow(
        "on: push\njobs:\n" + jobs.replaceAll("(?m)^  steps:", "  runs-on: x\n$0").indent(2),
        flags);
  }

  /** The steps of one job, {@code j}. */
  Run steps(String steps, String... flags) throws IOException {
    return jobs("j:\n  steps:\n" + steps.indent(4), flags);
  }

  Repo action(String name, String head, String steps) throws IOException {
    return file(
        name + "/action.yml", head + "\nruns:\n  using: composite\n  steps:\n" + steps.indent(4));
  }

  /** What steps printed, without the engine's own lines. */
  static List<String> printed(Run run) {
    return run.err()
        .lines()
        .map(line -> line.replaceFirst("^\\[.*?] ", ""))
        .filter(line -> !line.matches("[▶■].*"))
        .toList();
  }

  /** Each job as {@code name=conclusion}. */
  static List<String> conclusions(Run run) {
    return run.json()
        .get("jobs")
        .valueStream()
        .map(job -> job.get("name").asText() + "=" + job.get("conclusion").asText())
        .toList();
  }

  /** One key of each of the first job's steps. */
  static List<String> ofSteps(Run run, String key) {
    return run.json()
        .at("/jobs/0/local/steps")
        .valueStream()
        .map(step -> step.get(key).asText())
        .toList();
  }
}
