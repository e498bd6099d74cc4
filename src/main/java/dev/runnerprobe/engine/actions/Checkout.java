package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code actions/checkout}, of the user's working tree.
 *
 * @param own the run's own folders, which are never copied
 */
record Checkout(WorkingTree tree, List<Path> own) implements Action {
  @Override
  public @Nullable String refusal(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    try {
      Inputs given = new Inputs(inputs);
      checkRepository(given, environment);
      if (!given.text("ref").isEmpty()) {
        revision(given, new Git(tree.root(), environment));
      }
      return null;
    } catch (IOException refused) {
      return ActionFailure.describe(refused);
    }
  }

  @Override
  public void main(ActionCall call) throws IOException, InterruptedException {
    Inputs inputs = new Inputs(call.inputs());
    checkRepository(inputs, call.env());
    Git from = new Git(tree.root().toRealPath(), call.env());
    Revision revision = revision(inputs, from);
    Git to = from.in(target(inputs, call));
    List<Path> leftOut = new ArrayList<>(List.of(call.workspace().toRealPath()));
    for (Path folder : own) {
      leftOut.add(Trees.real(folder));
    }
    leftOut.removeIf(from.folder()::startsWith);
    TreeCopy copy = new TreeCopy(leftOut, call.log());
    if (inputs.isTrue("clean", true) || !isRepository(to.folder())) {
      Trees.empty(to.folder());
    }
    if (revision == null) {
      copy.everything(from.folder(), to.folder());
      call.log().accept("Copied all of " + from.folder() + ", which is not a git repository");
      return;
    }
    Clone clone = new Clone(depth(inputs), inputs.isTrue("fetch-tags", false));
    clone.make(from, revision, to);
    if (revision.working()) {
      submodules(copy.files(from, to), inputs.text("submodules"), copy, from, to);
    } else {
      to.run("checkout-index", "--all", "--force", "--index");
    }
    sparse(inputs, to);
    origin(to);
    String what = revision.working() ? "the working tree, at" : "your copy of";
    call.log().accept("Checked out %s %s %s".formatted(what, revision.ref(), revision.commit()));
    call.setOutput().accept("ref", inputs.text("ref", revision.ref()));
    call.setOutput().accept("commit", revision.commit());
  }

  private static void checkRepository(Inputs inputs, Map<String, String> environment)
      throws ActionFailure {
    String own = environment.getOrDefault("GITHUB_REPOSITORY", "");
    if (!inputs.text("repository", own).equalsIgnoreCase(own)) {
      throw new ActionFailure(
          "it checks out the repository %s, and only this working tree (%s) is available"
              .formatted(inputs.text("repository"), own));
    }
  }

  /** Null for a folder that is not a repository. */
  private static @Nullable Revision revision(Inputs inputs, Git git)
      throws IOException, InterruptedException {
    String ref = inputs.text("ref");
    if (!isRepository(git.folder())) {
      if (!Revision.isOwn(ref, git.environment())) {
        throw new ActionFailure(
            "it checks out '%s', and %s is not a git repository".formatted(ref, git.folder()));
      }
      return null;
    }
    Revision revision = Revision.of(ref, git);
    if (!revision.working() && (wanted(inputs.text("submodules")) || inputs.isTrue("lfs", false))) {
      throw new ActionFailure(
          "submodules and LFS files come only from the working tree: switch to '%s' first"
              .formatted(ref));
    }
    return revision;
  }

  private static boolean isRepository(Path folder) {
    return Files.exists(folder.resolve(".git"));
  }

  private static Path target(Inputs inputs, ActionCall call) throws IOException {
    Path workspace = call.workspace().toRealPath();
    Path target = Trees.real(PathPattern.resolve(workspace, inputs.text("path")).normalize());
    if (!target.startsWith(workspace)) {
      throw new ActionFailure("the path " + target + " is not under the workspace " + workspace);
    }
    return Files.createDirectories(target);
  }

  /** As on GitHub, a value that is not a number means all. */
  private static int depth(Inputs inputs) {
    String depth = inputs.text("fetch-depth", "1");
    return depth.matches("\\d{1,9}") ? Integer.parseInt(depth) : 0;
  }

  private static boolean wanted(String submodules) {
    return submodules.equalsIgnoreCase("true") || submodules.equalsIgnoreCase("recursive");
  }

  private static void submodules(List<TreeFile> all, String mode, TreeCopy copy, Git from, Git to)
      throws IOException, InterruptedException {
    for (TreeFile submodule : wanted(mode) ? all : List.<TreeFile>of()) {
      Git source = from.in(submodule.under(from.folder()));
      Git target = to.in(submodule.under(to.folder()));
      if (!isRepository(source.folder())) {
        throw new ActionFailure(
            "the submodule %s is not checked out: run git submodule update --init --recursive"
                .formatted(source.folder()));
      }
      new Clone(1, false).make(source, Revision.head(source, ""), target);
      String deeper = mode.equalsIgnoreCase("recursive") ? mode : "";
      submodules(copy.files(source, target), deeper, copy, source, target);
      to.feed(submodule.listed() + "\n", List.of("update-index", "--add", "--stdin"));
    }
    if (wanted(mode) && !all.isEmpty()) {
      to.ask("submodule", "--quiet", "init");
    }
  }

  private static void sparse(Inputs inputs, Git git) throws IOException, InterruptedException {
    List<String> patterns = inputs.lines("sparse-checkout");
    if (!patterns.isEmpty()) {
      boolean cone = inputs.isTrue("sparse-checkout-cone-mode", true);
      git.run("sparse-checkout", "init", cone ? "--cone" : "--no-cone");
      git.feed(String.join("\n", patterns), List.of("sparse-checkout", "set", "--stdin"));
    }
  }

  /** A step that pushes would act on the real repository, with the user's own credentials. */
  private static void origin(Git git) throws IOException, InterruptedException {
    String server = git.environment().getOrDefault("GITHUB_SERVER_URL", "https://github.com");
    String repository = git.environment().getOrDefault("GITHUB_REPOSITORY", "");
    git.run("remote", "add", "origin", server + "/" + repository);
    git.run("config", "remote.origin.pushurl", "/dev/null/a-local-run-does-not-push");
  }
}
