package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.engine.git.RemoteAccess;
import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.workflow.Uses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A working tree, a home and a run, with as many jobs as a test wants. */
final class Rig {
  final Path root;
  final Path tree;
  final Path home;
  final Map<String, String> env = new HashMap<>();
  BuiltInActions actions;

  Rig(Path folder) throws IOException {
    root = folder.toRealPath();
    tree = Files.createDirectories(root.resolve("tree"));
    home = Files.createDirectories(root.resolve("home"));
    Files.writeString(
        home.resolve(".gitconfig"),
        "[user]\nname=test\nemail=test@example.invalid\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n");
    env.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home.toString()));
    env.putAll(Map.of("GITHUB_REPOSITORY", "acme/kernels", "GITHUB_REF", "refs/heads/main"));
    newRun(tree);
  }

  void newRun(Path of) throws IOException {
    actions =
        new BuiltInActions(
            of,
            Files.createTempDirectory(root, "artifacts"),
            BuiltInActions.cacheHome(env),
            new RemoteRepositories(
                new RemoteAccess(RemoteAccess.GITHUB, "", root.toUri() + "forge", true, true),
                root.resolve("fetched"),
                env,
                ""));
  }

  Job job() throws IOException {
    return new Job(
        Files.createTempDirectory(root, "workspace"), Files.createTempDirectory(root, "temp"));
  }

  String sh(Path folder, String script) throws Exception {
    Subprocess.Result result =
        new Subprocess(List.of("bash", "-ec", script), folder, env).run("", Duration.ofMinutes(1));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out().stripTrailing();
  }

  static Map<String, String> inputs(String... pairs) {
    return Stream.of(pairs)
        .map(pair -> pair.split(": ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  final class Job {
    final Path workspace;
    final Path temp;
    private final BuiltInActions run = actions;
    final List<String> warnings = new ArrayList<>();
    private final Deque<Map.Entry<Action, ActionCall>> posts = new ArrayDeque<>();

    Job(Path workspace, Path temp) {
      this.workspace = workspace;
      this.temp = temp;
    }

    /** Returns the outputs. Each input reads "name: value". */
    Map<String, String> uses(String name, String... with) throws Exception {
      Action action = run.find(new Uses("actions/" + name));
      Map<String, String> outputs = new HashMap<>();
      Map<String, String> variables = new HashMap<>(env);
      variables.put("RUNNER_TEMP", temp.toString());
      ActionCall call =
          new ActionCall(
              inputs(with),
              workspace,
              variables,
              line -> {},
              warnings::add,
              outputs::put,
              (what, commit) -> {},
              new HashMap<>());
      action.main(call);
      if (action.postCondition() != null) {
        posts.push(Map.entry(action, call));
      }
      return outputs;
    }

    void end() throws Exception {
      for (Map.Entry<Action, ActionCall> post : posts) {
        post.getKey().post(post.getValue());
      }
    }

    String sh(String script) throws Exception {
      return Rig.this.sh(workspace, script);
    }

    /** Each file holds its own name. */
    Job with(String... names) throws IOException {
      for (String name : names) {
        Files.createDirectories(workspace.resolve(name).getParent());
        Files.writeString(workspace.resolve(name), name);
      }
      return this;
    }

    String files() throws Exception {
      return sh("find . -name .git -prune -o ! -type d -print | cut -c3- | LC_ALL=C sort")
          .replace('\n', ' ');
    }
  }
}
