package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.shell.Script.UNKNOWN;
import static dev.runnerprobe.workflow.shell.Script.WORKSPACE;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import dev.runnerprobe.workflow.shell.Choices;
import dev.runnerprobe.workflow.shell.Script;
import dev.runnerprobe.workflow.shell.ShellState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a job's steps without running them, and keeps what each leaves for the next:
 * outputs, variables and files.
 */
final class StepWalk {
  private static final String OUTPUT_FILE = "/github/output";
  private static final String ENV_FILE = "/github/env";

  /**
   * One step.
   *
   * @param runs null where only a run can tell
   * @param start what it starts with
   */
  record Visit(@Nullable Boolean runs, StepWalk start, List<Script.Command> commands) {}

  private final RepositoryFiles repository;
  private final Map<String, Value> env = new HashMap<>();
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, Value> steps = new HashMap<>();
  private Value.Obj outer;
  private Map<String, String> files = Map.of();
  private @Nullable Template folder;
  private String checkout = WORKSPACE;
  private boolean checkedOut;

  private StepWalk(RepositoryFiles repository, Value.Obj contexts) {
    this.repository = repository;
    this.outer = contexts;
  }

  static StepWalk of(
      Workflow workflow, Workflow.Job job, Value.Obj contexts, RepositoryFiles files) {
    StepWalk walk = new StepWalk(files, contexts);
    walk.variables.putAll(
        Map.of(
            "GITHUB_WORKSPACE", WORKSPACE, "GITHUB_OUTPUT", OUTPUT_FILE, "GITHUB_ENV", ENV_FILE));
    walk.set(workflow.env());
    walk.set(job.env());
    walk.set(Scope.part(job.container(), "env"));
    Template own = job.defaults().workingDirectory();
    walk.folder = own != null ? own : workflow.defaults().workingDirectory();
    return walk;
  }

  /** The start of a composite action's steps. */
  StepWalk inAction(ActionManifest action, @Nullable Template with) {
    Map<String, Value> inputs = action.inputsWith(Scope.mapping(with, contexts()), outer);
    StepWalk inner = copy();
    inner.outer = Scope.with(outer, "inputs", new Value.Obj(inputs, true));
    inner.steps.clear();
    inner.folder = null;
    return inner;
  }

  StepWalk copy() {
    StepWalk copy = new StepWalk(repository, outer);
    copy.env.putAll(env);
    copy.variables.putAll(variables);
    copy.steps.putAll(steps);
    copy.files = files;
    copy.folder = folder;
    copy.checkout = checkout;
    copy.checkedOut = checkedOut;
    return copy;
  }

  /** Both {@code env} and {@code steps} are open, since any program can add to them. */
  Value.Obj contexts() {
    return Scope.with(
        Scope.with(outer, "env", new Value.Obj(env, true)), "steps", new Value.Obj(steps, true));
  }

  String checkout() {
    return checkout;
  }

  /** Reads a script that an action or a called workflow is given at this place. */
  Function<String, List<Script.Command>> reader() {
    StepWalk here = copy();
    return script -> Script.follow(script, here.state(), here::committed, Choices.NONE).commands();
  }

  Visit visit(Workflow.Step step, Choices choices) {
    StepWalk start = copy();
    start.set(step.env());
    if (step.settings().workingDirectory() != null) {
      start.folder = step.settings().workingDirectory();
    }
    Boolean runs = Scope.holds(step.condition(), start.contexts());
    int way = runs == null ? choices.choose(2) : runs ? 0 : 1;
    if (way == 1) {
      setOutputs(step, Value.object(Map.of()));
      return new Visit(runs, start, List.of());
    }
    if (step.run() == null) {
      start.checkOut(step, this);
      return new Visit(runs, start, List.of());
    }
    ShellState before = start.state().withFile(OUTPUT_FILE, "").withFile(ENV_FILE, "");
    Script script =
        Script.follow(
            Scope.display(step.run(), start.contexts()), before, start::committed, choices);
    if (script.after() != null) {
      keep(step, way == 0 ? script.after() : script.after().or(before));
    }
    return new Visit(runs, start, script.commands());
  }

  private void keep(Workflow.Step step, ShellState after) {
    files = after.files();
    Map<String, Value> outputs = new HashMap<>();
    // A line that is not known may set any output anew.
    if (EnvFileFormat.read(
            "", files.getOrDefault(OUTPUT_FILE, ""), (name, text) -> outputs.put(name, value(text)))
        .isEmpty()) {
      setOutputs(step, new Value.Obj(outputs, true));
    }
    EnvFileFormat.read(
        "",
        files.getOrDefault(ENV_FILE, ""),
        (name, text) -> {
          variables.put(name, text);
          env.put(name, value(text));
        });
  }

  private static Value value(String text) {
    return Script.isKnown(text) ? Value.of(text) : Value.Unknown.UNKNOWN;
  }

  private void setOutputs(Workflow.Step step, Value.Obj outputs) {
    if (step.id() != null) {
      steps.put(step.id(), new Value.Obj(Map.of("outputs", outputs), true));
    }
  }

  /** Notes in the job where this step puts the repository, or puts another in its place. */
  private void checkOut(Workflow.Step step, StepWalk job) {
    if (!requireNonNullElse(step.uses(), "").startsWith("actions/checkout@")) {
      return;
    }
    Value.Obj inputs = Scope.mapping(step.with(), contexts());
    Value path = inputs.get("path");
    String target = state().in(WORKSPACE).path(path.isKnown() ? Coercion.text(path) : UNKNOWN);
    boolean other = inputs.get("repository") instanceof Value.Str name && !name.value().isEmpty();
    if (other ? target.equals(checkout) : !checkedOut) {
      job.checkout = other ? UNKNOWN : target;
      job.checkedOut = !other;
    }
  }

  private void set(@Nullable Template mapping) {
    if (mapping == null) {
      return;
    }
    Value.Obj contexts = copy().contexts();
    Value.Obj values = Scope.mapping(mapping, contexts);
    if (values.open()) {
      variables.keySet().removeAll(env.keySet());
      env.clear();
    }
    values
        .entries()
        .forEach(
            (name, value) -> {
              Template written = Scope.part(mapping, name);
              env.put(name, value);
              variables.put(
                  name,
                  value.isKnown()
                      ? Coercion.text(value)
                      : written == null ? UNKNOWN : Script.value(Scope.display(written, contexts)));
            });
  }

  private ShellState state() {
    ShellState state = new ShellState(variables, files, WORKSPACE, "");
    return folder == null ? state : state.in(Script.value(Scope.display(folder, contexts())));
  }

  private String committed(String path) {
    Source file =
        path.startsWith(checkout + "/")
            ? repository.read(path.substring(checkout.length() + 1))
            : null;
    return file == null ? UNKNOWN : file.text();
  }
}
