package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a job hands to the workflow that it calls. */
public record WorkflowCall(Workflow.Job caller, Workflow callee) {
  /**
   * The callee's {@code inputs} context. Throws {@link ExpressionException} for one of the wrong
   * type.
   */
  public Value.Obj inputs(Contexts contexts) {
    Value.Obj given = contexts.mapping(caller.with());
    List<Workflow.Input> declared = callee.inputsOf(Workflow.CALL);
    for (Workflow.Input input : declared) {
      Value value = given.get(input.name());
      try {
        if (!value.isPrimitive()) {
          throw new InputException(
              "the input " + input.name() + " is a list or a mapping; wrap it in toJSON()");
        }
        if (!Coercion.text(value).isEmpty()) {
          TriggerInputs.check(input, Coercion.text(value));
        }
      } catch (InputException e) {
        throw Contexts.fault(requireNonNull(caller.with()), String.valueOf(e.getMessage()));
      }
    }
    return contexts.inputs(declared, given);
  }

  /** Whether it passes on all of its own secrets. */
  public boolean inheritsSecrets() {
    return caller.secrets() instanceof Template.Constant word
        && Coercion.text(word.value()).equals("inherit");
  }

  /** What is wrong with the secrets that it passes, and with the inputs that hold no expression. */
  List<String> faults() {
    List<String> faults = new ArrayList<>(secretFaults());
    Value.Obj given = Scope.mapping(caller.with(), Scope.NOTHING_KNOWN);
    for (Workflow.Input input : callee.inputsOf(Workflow.CALL)) {
      Value value = given.get(input.name());
      try {
        if (value instanceof Value.Str text && !text.value().isEmpty()) {
          TriggerInputs.check(input, text.value());
        }
      } catch (InputException e) {
        faults.add(String.valueOf(e.getMessage()));
      }
    }
    return faults;
  }

  private List<String> secretFaults() {
    if (inheritsSecrets()) {
      return List.of();
    }
    Map<String, Boolean> declared = callee.callable().secretsRequired();
    Value.Obj given = Scope.mapping(caller.secrets(), Scope.NOTHING_KNOWN);
    String name = callee.source().name();
    List<String> faults = new ArrayList<>();
    for (String key : given.entries().keySet()) {
      if (declared.keySet().stream().noneMatch(key::equalsIgnoreCase)) {
        faults.add(
            name + " declares no secret \"" + key + "\"" + Spelling.hint(key, declared.keySet()));
      }
    }
    declared.forEach(
        (key, required) -> {
          if (required && !given.open() && given.find(key) == null) {
            faults.add(name + " requires the secret \"" + key + "\"; pass it under \"secrets\"");
          }
        });
    return faults;
  }
}
