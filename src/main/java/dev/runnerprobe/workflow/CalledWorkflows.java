package dev.runnerprobe.workflow;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Position;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reusable workflows that a plan has read, each once. */
final class CalledWorkflows {
  private final RepositoryFiles files;
  private final List<Problem> problems;
  private final Map<Uses, Optional<Workflow>> read = new HashMap<>();
  private final IdentityHashMap<Workflow, Uses> origins = new IdentityHashMap<>();

  CalledWorkflows(RepositoryFiles files, List<Problem> problems) {
    this.files = files;
    this.problems = problems;
  }

  /** Null for a workflow of the user's own. */
  @Nullable Uses origin(Workflow workflow) {
    return origins.get(workflow);
  }

  /** What a job of this workflow calls. */
  Uses target(Workflow caller, Workflow.Named uses) {
    return new Uses(uses.name()).asWorkflowIn(origin(caller));
  }

  /** Null for one that was not read, or has a problem. */
  @Nullable Workflow get(Uses target) {
    return read.getOrDefault(target, Optional.empty()).orElse(null);
  }

  /** As {@link #get}, but reads it where the scope has its repository. */
  @Nullable Workflow read(Uses target, Position call, PlanScope scope) {
    if (!read.containsKey(target)) {
      Path root = target.isRemote() ? scope.repositories().apply(target) : null;
      if (root != null || target.isLocal()) {
        read.put(target, Optional.ofNullable(callable(target, root, call)));
      }
    }
    return get(target);
  }

  private @Nullable Workflow callable(Uses target, @Nullable Path remoteRoot, Position call) {
    RepositoryFiles home =
        remoteRoot == null ? files : new RepositoryFiles(remoteRoot, any -> target.written());
    Path file = home.find("." + target.path());
    if (file == null) {
      // A local file may have been taken out of its repository.
      problem(
          call,
          remoteRoot != null,
          target.written()
              + (remoteRoot == null
                  ? " is not under the repository's root, so its jobs are unknown"
                  : " is not in that repository; check its path and its version"));
      return null;
    }
    Workflow callee = home.workflow(file);
    // Only its own maintainers can act on another repository's warnings.
    callee.problems().stream()
        .filter(each -> each.error() || remoteRoot == null)
        .forEach(problems::add);
    if (callee.isValid() && !callee.triggers().containsKey(Workflow.CALL)) {
      problem(
          call, true, target.written() + " cannot be called; add workflow_call under its \"on:\"");
      return null;
    }
    if (remoteRoot != null) {
      origins.put(callee, target);
    }
    return callee.isValid() ? callee : null;
  }

  private void problem(Position call, boolean error, String message) {
    problems.add(new Problem(call, error, FindingKind.WORKFLOW_CALL, message));
  }
}
