package dev.runnerprobe.engine.preflight;

import dev.runnerprobe.engine.actions.Action;
import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.container.DockerClient;
import dev.runnerprobe.engine.git.CachedCommit;
import dev.runnerprobe.engine.git.RemoteRef;
import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.KnownContexts;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through all that a run can reach, before anything runs. It fetches the actions and workflows
 * of other repositories; for a dry run it reads the cache alone.
 */
public final class Preflight {
  /** GitHub's limit on composite actions within one another. */
  public static final int MOST_NESTED = 10;

  private final LocalRunner machine;
  private final boolean dry;
  private final Obstacles obstacles = new Obstacles();
  private final Map<Uses, String> failures = new HashMap<>();
  private final Map<Path, ActionManifest> localActions = new HashMap<>();
  private final Map<Position, ActionManifest> remoteActions = new HashMap<>();
  private final Map<List<Object>, Verdict> verdicts = new HashMap<>();
  private boolean dockerAsked;
  private Optional<String> dockerFault = Optional.empty();

  /**
   * What a built-in action says of its inputs. It may ask git, so the legs of a matrix share it.
   */
  private record Verdict(@Nullable String refusal, @Nullable RemoteRef fetches) {}

  /**
   * A list of steps on the way through a leg.
   *
   * @param origin the file of another repository that has them; null for the user's own
   * @param checkouts the folders of the workspace where the job has checked the repository out so
   *     far
   * @param within the composite actions that they are part of
   */
  private record Place(
      String job,
      JobNeeds needs,
      KnownContexts contexts,
      @Nullable Uses origin,
      List<Path> checkouts,
      List<ActionManifest> within) {}

  public Preflight(LocalRunner machine, boolean dry) {
    this.machine = machine;
    this.dry = dry;
  }

  /** The manifests of the local actions that the working tree has. */
  public Set<Path> actionFiles() {
    return localActions.keySet();
  }

  /**
   * The images, and actions of other repositories, that a run can reach, by their steps' places.
   */
  public Map<Position, ActionManifest> remoteActions() {
    return remoteActions;
  }

  /** For a plan: the root of a called workflow's repository; null where it is not to be had. */
  public @Nullable Path rootOf(Uses workflow) {
    try {
      return workflow.isAmong(machine.skippedActions())
              || awaitsFetch(workflow)
              || failures.containsKey(workflow)
          ? null
          : machine.remote().root(workflow);
    } catch (IOException e) {
      failures.put(workflow, ActionFailure.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  private boolean awaitsFetch(Uses uses) {
    return dry && machine.remote().repositories().cached(machine.remote().refOf(uses)) == null;
  }

  /**
   * Throws one {@link InputException} that lists every obstacle. A leg that cannot run needs
   * nothing.
   */
  public Map<Leg, JobNeeds> check(LoadedWorkflow program, List<Leg> legs)
      throws InterruptedException {
    Map<Leg, JobNeeds> all = new LinkedHashMap<>();
    for (Leg leg : legs) {
      JobNeeds needs = new JobNeeds();
      all.put(leg, needs);
      if (leg.mayRun()) {
        KnownContexts contexts = leg.contexts().with("runner", machine.runner());
        job(
            program,
            leg,
            new Place(
                leg.slot().id(),
                needs,
                contexts,
                program.origin(leg.workflow()),
                new ArrayList<>(),
                List.of()));
      }
    }
    obstacles.refuse(program.plan().file());
    return all;
  }

  private void job(LoadedWorkflow program, Leg leg, Place place) throws InterruptedException {
    if (place.origin != null) {
      fetches(place, place.origin.written(), machine.remote().refOf(place.origin));
    }
    Workflow.Named call = leg.job().uses();
    if (call != null) {
      unreadWorkflow(program.target(leg.workflow(), call), place);
      return;
    }
    for (String container : leg.containers()) {
      if (machine.containers()) {
        place.needs.starts().add(container);
        dockerFault()
            .ifPresent(
                fault -> obstacles.add(place.job, container + ": " + fault, "--no-container"));
      } else {
        place.needs.withoutContainers().add(container);
      }
    }
    steps(leg.job().steps(), place);
  }

  private void unreadWorkflow(Uses uses, Place place) {
    if (uses.isAmong(machine.skippedActions())) {
      return;
    }
    if (uses.isRemote() && awaitsFetch(uses)) {
      place.needs.fetches().put(uses.written(), Optional.empty());
    } else {
      String why =
          uses.isRemote() ? ": " + failures.get(uses) : ", which is not in this repository";
      obstacles.add(place.job, "the workflow " + uses.written() + why, uses);
    }
  }

  /** A dry run does not ask the daemon. */
  private Optional<String> dockerFault() throws InterruptedException {
    if (!dockerAsked) {
      dockerAsked = true;
      DockerClient docker = machine.docker();
      dockerFault =
          docker == null
              ? Optional.of("it needs docker or podman, and neither is on your PATH")
              : Optional.empty();
      try {
        if (docker != null && !dry) {
          docker.verify();
        }
      } catch (IOException e) {
        dockerFault = String.valueOf(e.getMessage()).lines().findFirst();
      }
    }
    return dockerFault;
  }

  private void steps(List<Workflow.Step> steps, Place place) throws InterruptedException {
    for (Workflow.Step step : steps) {
      Uses uses = step.uses() == null ? null : new Uses(step.uses()).asActionIn(place.origin);
      if (place.contexts.rulesOut(step.condition())
          || (uses != null && uses.isAmong(machine.skippedActions()))) {
        continue;
      }
      if (place.within.isEmpty()) {
        place.needs.steps().add(step.displayName(place.contexts::display));
      }
      if (step.concurrentKey() != null) {
        obstacles.add(
            place.job,
            "steps that run in parallel, by \""
                + step.concurrentKey()
                + "\"; start a server with & instead");
      } else if (uses == null && step.run() == null) {
        obstacles.add(
            place.job, "the step at " + step.position() + ", which has nothing that we can run");
      }
      String fault = uses == null ? null : action(step, uses, place);
      if (uses != null && fault != null) {
        obstacles.add(place.job, "the action " + uses.written() + ": " + fault, uses);
      }
    }
  }

  /** Returns why it cannot run; null where it can. */
  private @Nullable String action(Workflow.Step step, Uses uses, Place place)
      throws InterruptedException {
    Action builtIn = machine.builtIns().find(uses);
    if (builtIn != null) {
      return builtIn(builtIn, uses, step, place);
    }
    if (uses.faultAsAction() != null || failures.containsKey(uses)) {
      return failures.getOrDefault(uses, uses.faultAsAction());
    }
    try {
      ActionManifest manifest = uses.isLocal() ? local(uses, place) : remote(step, uses, place);
      if (manifest == null) {
        return null;
      }
      if (manifest.runs() instanceof ActionManifest.JavaScript script) {
        machine.nodes().atLeast(script.node());
      } else if (manifest.runs() instanceof ActionManifest.Docker docker) {
        place
            .needs
            .starts()
            .add(
                docker.built()
                    ? "the image that " + uses.written() + " builds"
                    : "the image " + docker.image());
        return dockerFault().orElse(null);
      } else if (!place.within.contains(manifest)) {
        steps(
            manifest.steps(),
            new Place(
                place.job,
                place.needs,
                place.contexts.inAction(manifest, step.with()),
                uses.isRemote() ? uses : place.origin,
                place.checkouts,
                Stream.concat(place.within.stream(), Stream.of(manifest)).toList()));
      }
      return null;
    } catch (IOException e) {
      failures.put(uses, ActionFailure.describe(e));
      return failures.get(uses);
    }
  }

  /** Null where a dry run does not have it. */
  private @Nullable ActionManifest remote(Workflow.Step step, Uses uses, Place place)
      throws IOException, InterruptedException {
    String image = uses.image();
    ActionManifest manifest;
    try {
      manifest =
          image != null
              ? ActionManifest.ofImage(image)
              : awaitsFetch(uses) ? null : machine.remote().manifest(uses);
    } catch (InputException invalid) {
      throw new IOException(invalid.getMessage(), invalid);
    }
    if (image == null) {
      fetches(place, uses.written(), machine.remote().refOf(uses));
    }
    if (manifest != null) {
      remoteActions.put(step.position(), manifest);
    }
    return manifest;
  }

  /** Returns whether the cache has it. */
  private boolean fetches(Place place, String name, RemoteRef ref) {
    Optional<String> commit =
        Optional.ofNullable(machine.remote().repositories().cached(ref)).map(CachedCommit::id);
    place.needs.fetches().put(name, commit);
    return commit.isPresent();
  }

  /**
   * A checkout is fetched when its step starts, since its token and its ref may be known only then.
   */
  private @Nullable String builtIn(Action action, Uses uses, Workflow.Step step, Place place)
      throws InterruptedException {
    Map<String, Optional<String>> given = place.contexts.texts(step.with());
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.forEach((key, value) -> value.ifPresent(text -> inputs.put(key, text)));
    Predicate<String> unknown = key -> given.containsKey(key) && !inputs.containsKey(key);
    if (unknown.test("repository")) {
      return null;
    }
    Verdict verdict = verdicts.get(List.of(uses, inputs));
    if (verdict == null) {
      verdict =
          new Verdict(
              action.refusal(inputs, machine.environment()),
              action.fetches(inputs, machine.environment()));
      verdicts.put(List.of(uses, inputs), verdict);
    }
    RemoteRef remote = verdict.fetches;
    if (remote == null) {
      if (uses.name().equalsIgnoreCase("actions/checkout")) {
        place.checkouts.add(new Uses("./" + inputs.getOrDefault("path", "")).under(machine.tree()));
      }
    } else if (Stream.of("ref", "fetch-depth", "fetch-tags", "github-server-url")
        .anyMatch(unknown)) {
      place.needs.fetches().put(remote.repository(), Optional.empty());
    } else if (!fetches(place, remote.name(), remote)
        && !dry
        && !machine.remote().repositories().access().fetch()) {
      return RemoteRepositories.notCached(remote);
    }
    return verdict.refusal;
  }

  /**
   * An action that is not in the working tree may be made by an earlier step, so it is checked when
   * its step starts.
   */
  private @Nullable ActionManifest local(Uses uses, Place place) {
    Path tree = machine.tree();
    Path folder = uses.under(tree);
    return Stream.concat(
            place.checkouts.stream()
                .filter(folder::startsWith)
                .map(checkout -> tree.resolve(checkout.relativize(folder))),
            Stream.of(folder))
        .flatMap(each -> Stream.ofNullable(ActionManifest.fileIn(each)))
        .findFirst()
        .map(
            file ->
                localActions.computeIfAbsent(
                    file, any -> ActionManifest.read(file, tree.relativize(file).toString())))
        .orElse(null);
  }
}
