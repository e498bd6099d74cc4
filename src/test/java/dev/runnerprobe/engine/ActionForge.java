package dev.runnerprobe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Repositories of actions in a folder, which git reaches as a site. */
record ActionForge(Path folder) {
  /** The flags with which a run fetches from here. */
  String[] flags(String... more) {
    return Stream.concat(Stream.of("--fetch", "--actions-url", "file://" + folder), Stream.of(more))
        .toArray(String[]::new);
  }

  /**
   * Commits the files, each as a name and a text, moves the tag {@code v1} there, and returns the
   * commit.
   */
  String publish(String repository, String... files) throws Exception {
    for (int i = 0; i < files.length; i += 2) {
      Path file = folder.resolve(repository).resolve(files[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, files[i + 1]);
    }
    return git(
        repository,
        "git init -qb main; git add .; git commit -qm files; git tag -fam v1 v1 >&2; git rev-parse HEAD");
  }

  /** A composite action with one script. */
  String publishScript(String repository, String script) throws Exception {
    return publish(
        repository,
        "action.yml",
        "runs: {using: composite, steps: [{shell: sh, run: '" + script + "'}]}");
  }

  String git(String repository, String script) throws Exception {
    Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      environment.putAll(
          Map.of(
              "GIT_" + role + "_NAME", "test", "GIT_" + role + "_EMAIL", "test@example.invalid"));
    }
    Subprocess.Result result =
        new Subprocess(List.of("sh", "-ec", script), folder.resolve(repository), environment)
            .run("", Duration.ofMinutes(1));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out().strip();
  }
}
