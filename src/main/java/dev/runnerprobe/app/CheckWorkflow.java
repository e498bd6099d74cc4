package dev.runnerprobe.app;

import dev.runnerprobe.checks.Cases;
import dev.runnerprobe.checks.CheckScript;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.probe.ProbeScript;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.probe.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workflow that holds a project's compiled test cases, so that none travels in an input. */
public final class CheckWorkflow {
  private static final String RENEW =
      "Run \"runnerprobe init\", with --checks PATH if it does not find the cases, and push.";

  public static final Finding UNMASKED =
      FindingKind.WORKFLOW_OUTDATED.found(
          "An earlier release wrote "
              + ProbeWorkflow.CHECK_FILE_NAME
              + ". It masks none of the runner's secrets, and pastes captures into commands.",
          null,
          RENEW);

  private CheckWorkflow() {}

  /** The canary stays off: it would make /dev/nvidia-uvm, and so change what the cases find. */
  public static String script(Cases cases, boolean inWorkflow) {
    return CheckScript.text(ProbeScript.text(false), cases, inWorkflow);
  }

  /** The paths are kept in it, for the next {@code init}. */
  public static String text(Cases cases, List<String> paths, List<Target> targets, boolean gitea) {
    return ProbeWorkflow.forChecks(script(cases, true), cases.limit(), paths, targets, gitea);
  }

  /**
   * Why the pushed workflow would not run these cases; null if it would.
   *
   * @param source null where it could not be read
   */
  public static @Nullable ForgeException staleness(
      Cases cases, @Nullable String source, String ref) {
    String file = ProbeWorkflow.CHECK_FILE_NAME;
    if (source == null) {
      return new ForgeException(
          FindingKind.WORKFLOW_OUTDATED,
          file + " could not be read at " + ref + ", so nothing was sent.",
          null,
          RENEW + " The token needs contents: read.");
    }
    List<String> stale = CheckScript.staleIn(source, cases);
    return stale.isEmpty()
        ? null
        : new ForgeException(
            FindingKind.WORKFLOW_OUTDATED,
            "The " + file + " at " + ref + " is stale, so nothing was sent.",
            "changed or new: " + String.join(", ", stale),
            RENEW);
  }
}
