package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.actions.ActionCall;
import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.actions.RemoteActions;
import dev.runnerprobe.engine.git.CachedCommit;
import dev.runnerprobe.engine.preflight.Preflight;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files of one job's actions. */
final class JobActions {
  private final RunState run;
  private final RunFolder.JobFolders folders;
  private final Map<String, String> fetched = new LinkedHashMap<>();

  /**
   * An action that is not built in.
   *
   * @param uses with {@code $/} resolved, where another repository's file has it
   */
  record Found(Uses uses, Path folder, ActionManifest manifest) {}

  JobActions(RunState run, RunFolder.JobFolders folders) {
    this.run = run;
    this.folders = folders;
  }

  /** The commit of each action, workflow and checkout that the job took from another repository. */
  Map<String, String> fetched() {
    return fetched;
  }

  /**
   * A local action is read as it is on disk now. Throws {@link StepFault} where there is none, and
   * {@link InputException} for a bad manifest.
   *
   * @param inContainer whether the job's container must see the files
   */
  Found find(Uses uses, boolean inContainer) throws IOException, InterruptedException {
    String image = uses.image();
    if (image != null) {
      return new Found(uses, folders.workspace(), ActionManifest.ofImage(image));
    }
    return uses.isLocal() ? local(uses, inContainer) : remote(uses, inContainer);
  }

  private Found local(Uses uses, boolean inContainer) throws IOException, InterruptedException {
    Path root =
        !uses.isOfRepository() ? folders.workspace() : inContainer ? copyOfTree() : run.tree();
    Path folder = uses.under(root);
    Path file = ActionManifest.fileIn(folder);
    if (file == null) {
      throw new StepFault(
          uses.written()
              + (ActionManifest.fileIn(uses.under(run.tree())) == null
                  ? " has no action.yml; check its path, which starts at the workspace"
                  : " is in your working tree but not in the job's workspace; see that actions/checkout comes first, and that git does not ignore it"));
    }
    return new Found(uses, folder, ActionManifest.read(file, root.relativize(file).toString()));
  }

  private Path copyOfTree() throws IOException, InterruptedException {
    Path copy = folders.actions().resolve("_self");
    if (!Files.exists(copy)) {
      requireNonNull(run.builtIns().find(new Uses("actions/checkout@HEAD")))
          .main(
              new ActionCall(
                  Map.of(),
                  Files.createDirectories(copy),
                  run.actionEnvironment(),
                  line -> {},
                  line -> {},
                  (key, value) -> {},
                  (what, commit) -> {},
                  Map.of()));
    }
    return copy;
  }

  private Found remote(Uses uses, boolean inContainer) throws InterruptedException {
    RemoteActions remote = run.remote();
    try {
      if (uses.faultAsAction() != null) {
        throw new IOException(uses.faultAsAction());
      }
      ActionManifest manifest = remote.manifest(uses);
      CachedCommit commit = remote.commit(uses);
      Path root = remote.root(uses);
      // Composite actions often build or install in their own folder, as two jobs must not at once.
      if (inContainer || manifest.runs() instanceof ActionManifest.Composite) {
        root = uses.rootIn(folders.actions());
        if (!Files.exists(root)) {
          commit.export(root, run.actionEnvironment());
        }
      }
      fetched.put(uses.written(), commit.id());
      return new Found(uses, uses.under(root), manifest);
    } catch (IOException e) {
      throw new StepFault("the action " + uses.written() + ": " + ActionFailure.describe(e));
    }
  }

  /**
   * The action of a step, where it is known before the job starts: one of another repository, or an
   * image. Null for any other step, and for one that the run cannot reach.
   */
  private @Nullable ActionManifest known(Workflow.Step step) {
    return run.remoteActions().get(step.position());
  }

  /** When the step's pre step runs; null where it has none. */
  @Nullable Template preCondition(Workflow.Step step) {
    if (leaves(step, null, 0)
        .map(Leaf::manifest)
        .map(ActionManifest::entrypoints)
        .allMatch(each -> requireNonNull(each).pre().isEmpty())) {
      return null;
    }
    ActionManifest.Entrypoints own = requireNonNull(known(step)).entrypoints();
    return own != null ? own.preIf() : Contexts.condition("always()", step.position());
  }

  /** A JavaScript or Docker action. */
  record Leaf(Uses uses, ActionManifest manifest) {}

  /** Those that the step is known to use, through composite actions too. */
  Stream<Leaf> leaves(Workflow.Step step, @Nullable Uses origin, int depth) {
    ActionManifest manifest = known(step);
    if (manifest == null || depth > Preflight.MOST_NESTED) {
      return Stream.empty();
    }
    Uses uses = new Uses(requireNonNull(step.uses())).asActionIn(origin);
    return manifest.entrypoints() != null
        ? Stream.of(new Leaf(uses, manifest))
        : manifest.steps().stream().flatMap(inner -> leaves(inner, uses, depth + 1));
  }
}
