package dev.runnerprobe.engine;

import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.LocalAction;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A composite action, as it is on disk when its step starts. */
record CompositeAction(Path folder, LocalAction manifest) {
  /**
   * Throws {@link StepFault} where there is none, and {@link InputException} for a bad manifest.
   */
  static CompositeAction find(Uses uses, Path workspace, Path tree) {
    Path root = uses.isOfRepository() ? tree : workspace;
    Path folder = uses.folder(root);
    Path file = LocalAction.manifest(folder);
    if (file == null) {
      throw new StepFault(
          uses.written()
              + (LocalAction.manifest(uses.folder(tree)) == null
                  ? " has no action.yml; check its path, which starts at the workspace"
                  : " is in your working tree but not in the job's workspace; see that actions/checkout comes first, and that git does not ignore it"));
    }
    LocalAction manifest = LocalAction.read(file, root.relativize(file).toString());
    if (!manifest.isComposite()) {
      throw StepFault.unavailable(uses);
    }
    return new CompositeAction(folder, manifest);
  }

  /** As on GitHub, all are text, none is enforced, and one that is not declared only warns. */
  Value inputs(Map<String, String> given, Contexts forDefaults, JobLog log) {
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    inputs.putAll(given);
    Set<String> declared = manifest.inputs().keySet();
    for (String key : given.keySet()) {
      if (declared.stream().noneMatch(key::equalsIgnoreCase)) {
        log.warn("the action declares no input \"" + key + "\"" + Spelling.hint(key, declared));
      }
    }
    manifest
        .inputs()
        .forEach((key, fallback) -> inputs.computeIfAbsent(key, any -> forDefaults.text(fallback)));
    return Value.texts(inputs);
  }
}
