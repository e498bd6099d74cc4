package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Says why a runner's launcher, such as srun, did not start our script. */
final class LauncherFailure {
  /** Our workflow prints this line before it calls the launcher. */
  static final String START = "runnerprobe-launcher-start";

  private static final int LINES_QUOTED = 3;
  private static final int LONGEST_QUOTE = 400;
  private static final Pattern END = Pattern.compile("runnerprobe-launcher-exit \\d+|##\\[.*");

  /** The place in our script that bash puts before its own errors. */
  private static final Pattern PLACE = Pattern.compile("^\\S+: line \\d+: ");

  /** What Slurm 22.05 says while it waits for a free node, and when --immediate gives up. */
  private static final Pattern BUSY =
      Pattern.compile("Requested nodes are busy|queued and waiting for resources");

  private final Deque<String> said = new ArrayDeque<>();
  private boolean waiting;
  private boolean ended;

  /** Takes each line of the log after {@link #START}. */
  void line(String text) {
    ended |= END.matcher(text).matches();
    if (ended || text.isEmpty()) {
      return;
    }
    waiting = BUSY.matcher(text).find() || (waiting && !text.contains("has been allocated"));
    said.add(PLACE.matcher(text).replaceFirst(""));
    if (said.size() > LINES_QUOTED) {
      said.remove();
    }
  }

  Finding finding() {
    String last = String.join(" | ", said);
    String quote = last.isEmpty() ? null : StringUtils.right(last, LONGEST_QUOTE);
    return waiting
        ? FindingKind.RUNNER_BUSY.found(
            "The launcher got no node in time: those that it asks for are busy.",
            quote,
            "Try later, or have the launcher ask for less.")
        : FindingKind.JOB_REFUSED.found(
            "The runner's launcher ended without starting the script.",
            quote,
            "As the runner's user, try the launcher with nvidia-smi after it. Then correct"
                + " launcher: in the settings, run \"runnerprobe init\" and push.");
  }
}
