package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.app.ActionsTransport;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.WorkflowFiles;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * The labels that {@code fleet} probes where the command names no target.
 *
 * @param listed those that only the runner list names
 * @param listFailed whether the list could not be read, though it should have been
 */
record FleetLabels(List<String> all, Set<String> listed, boolean listFailed) {
  /**
   * Throws {@link InputException} where there is none. {@code known} is asked only if the list
   * fails.
   */
  static FleetLabels find(
      ProbeRequest flags, Prober prober, Supplier<FleetState> known, CommandContext context) {
    Settings settings = prober.settings();
    ActionsTransport.Labels list =
        prober.forge().runners().listedLabels(flags.runnerRequest(settings, 1));
    Set<String> listed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    listed.addAll(list.labels());
    ForgeException failure = list.failure();
    // A workflow's own token may never read the list, which is no failure unless an earlier one
    // did.
    List<String> remembered = failure == null ? List.of() : known.get().labels(failure.isDenied());
    boolean failed = failure != null && (!failure.isDenied() || !remembered.isEmpty());
    if (failure != null && failed) {
      context.printError(
          new NoAnswerException(
              "cannot list the runners, so only the labels that were known before are probed: "
                  + failure.explanation(),
              failure));
    }
    List<String> all = new ArrayList<>(settings.runners().keySet());
    all.forEach(listed::remove);
    listed.stream().filter(label -> !settings.isDisabled(label)).forEach(all::add);
    if (all.isEmpty()) {
      all.addAll(new WorkflowFiles(context).labels());
    }
    remembered.stream().filter(label -> !settings.isDisabled(label)).forEach(all::add);
    if (all.isEmpty() && failed) {
      throw new NoAnswerException(
          "no labels to probe without the runner list", requireNonNull(failure));
    }
    if (all.isEmpty()) {
      throw new InputException(
          "no labels to probe: pass --runner, or list them under runners: in the settings. No workflow"
              + " names one, and the forge's runner list needs a token with administration: read");
    }
    return new FleetLabels(all, listed, failed);
  }
}
