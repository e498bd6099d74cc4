package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.git.CachedCommit;
import dev.runnerprobe.engine.git.Git;
import dev.runnerprobe.engine.git.RemoteRef;
import dev.runnerprobe.engine.git.RemoteRepositories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code actions/checkout}: of the user's working tree, or from the forge for another repository
 * and for a ref that the user does not have.
 *
 * @param own the run's own folders, which are never copied
 */
record Checkout(WorkingTree tree, List<Path> own, RemoteRepositories repositories)
    implements Action {
  private static final Pattern REPOSITORY = Pattern.compile("\\w[\\w.-]*/(?!\\.+$)[\\w.-]+");

  @Override
  public @Nullable String refusal(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    try {
      Inputs given = new Inputs(inputs);
      Git git = new Git(tree.root(), environment);
      if (remote(given, git) == null && !given.text("ref").isEmpty()) {
        revision(given, git);
      }
      return null;
    } catch (IOException refused) {
      return ActionFailure.describe(refused);
    }
  }

  @Override
  public @Nullable RemoteRef fetches(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    try {
      return remote(new Inputs(inputs), new Git(tree.root(), environment));
    } catch (IOException refused) {
      return null;
    }
  }

  @Override
  public void main(ActionCall call) throws IOException, InterruptedException {
    Inputs inputs = new Inputs(call.inputs());

    Git from = new Git(tree.root().toRealPath(), call.env());
    RemoteRef remote = remote(inputs, from);
    Revision revision = remote == null ? revision(inputs, from) : null;
    Git to = from.in(target(inputs, call));
    if (inputs.isTrue("clean", true) || !isRepository(to.folder())) {
      Trees.empty(to.folder());
    }
    if (remote != null) {
      fromForge(remote, inputs, to, call);
      return;
    }
    List<Path> leftOut = new ArrayList<>(List.of(call.workspace().toRealPath()));
    for (Path folder : own) {
      leftOut.add(Trees.real(folder));
    }
    leftOut.removeIf(from.folder()::startsWith);
    TreeCopy copy = new TreeCopy(leftOut, call.log());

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
    origin(
        to,
        repositories.access().serverUrl() + "/" + call.env().getOrDefault("GITHUB_REPOSITORY", ""));
    finish(revision.working() ? "the working tree, at" : "your copy of", revision, inputs, call);
  }

  private void fromForge(RemoteRef remote, Inputs inputs, Git to, ActionCall call)
      throws IOException, InterruptedException {
    // A token for the forge is not sent to the site of --actions-url.
    boolean signsIn =
        remote.site().equals(repositories.access().serverUrl())
            || !inputs.text("github-server-url").isEmpty();
    String token = signsIn ? inputs.text("token") : "";
    CachedCommit commit = repositories.get(remote, token, call.log());
    Revision revision = new Revision(commit.id(), commit.ref(), false);
    new Clone(depth(inputs), inputs.isTrue("fetch-tags", false))
        .make(to.in(commit.repository()), revision, to);
    to.run("checkout-index", "--all", "--force", "--index");
    sparse(inputs, to);
    origin(to, remote.url());
    boolean submodules =
        wanted(inputs.text("submodules")) && Files.exists(to.folder().resolve(".gitmodules"));
    boolean lfs = inputs.isTrue("lfs", false);
    if ((submodules || lfs) && !repositories.access().fetch()) {
      throw new ActionFailure(
          "submodules and LFS files are not cached, and fetching is off; run with --fetch");
    }
    Git online = repositories.online(to, remote.site(), token);
    if (submodules) {
      List<String> update = new ArrayList<>(List.of("submodule", "update", "--init", "--force"));
      update.addAll(
          inputs.text("submodules").equalsIgnoreCase("recursive")
              ? List.of("--recursive")
              : List.of());
      update.addAll(depth(inputs) > 0 ? List.of("--depth=" + depth(inputs)) : List.of());
      online.feed("", update);
    }
    if (lfs) {
      online.run("lfs", "install", "--local", "--skip-repo");
      online.run("lfs", "pull");
    }
    call.fetched().accept(remote.name(), commit.id());
    finish(remote.repository() + ", at", revision, inputs, call);
  }

  private static void finish(String what, Revision revision, Inputs inputs, ActionCall call) {
    call.log().accept("Checked out %s %s %s".formatted(what, revision.ref(), revision.commit()));
    call.setOutput().accept("ref", inputs.text("ref", revision.ref()));
    call.setOutput().accept("commit", revision.commit());
  }

  /** Null where the user's own repository has what is asked for. */
  private @Nullable RemoteRef remote(Inputs inputs, Git git)
      throws IOException, InterruptedException {
    String own = git.environment().getOrDefault("GITHUB_REPOSITORY", "");
    String repository = inputs.text("repository", own);
    String ref = inputs.text("ref");
    if (repository.equalsIgnoreCase(own)
        && (Revision.isOwn(ref, git.environment())
            || !isRepository(git.folder())
            || Revision.of(ref, git) != null)) {
      return null;
    }
    if (!REPOSITORY.matcher(repository).matches()) {
      throw new ActionFailure("the repository must be OWNER/NAME, not '" + repository + "'");
    }
    String site =
        inputs
            .text("github-server-url", repositories.access().checkoutSite())
            .replaceFirst("/+$", "");
    return new RemoteRef(
        site,
        repository,
        ref,
        new RemoteRef.History(depth(inputs), inputs.isTrue("fetch-tags", false)));
  }

  /** For what the user's own repository has. Null for a folder that is not a repository. */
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
    Revision revision = requireNonNull(Revision.of(ref, git));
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
  private static void origin(Git git, String url) throws IOException, InterruptedException {
    git.run("remote", "add", "--", "origin", url);
    git.run("config", "remote.origin.pushurl", "/dev/null/a-local-run-does-not-push");
  }
}
