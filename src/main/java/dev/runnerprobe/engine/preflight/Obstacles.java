package dev.runnerprobe.engine.preflight;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Names;
import dev.runnerprobe.workflow.Uses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What keeps a run from starting, each with the jobs that meet it. */
final class Obstacles {
  private final Map<String, Set<String>> jobs = new LinkedHashMap<>();
  private final Set<String> flags = new LinkedHashSet<>();

  void add(String job, String obstacle) {
    jobs.computeIfAbsent(obstacle, any -> new LinkedHashSet<>()).add(job);
  }

  /** The flag is one that would avoid it. */
  void add(String job, String obstacle, String flag) {
    add(job, obstacle);
    flags.add(flag);
  }

  void add(String job, String obstacle, Uses skippable) {
    add(job, obstacle, "--skip-action " + skippable.name());
  }

  /** Throws one {@link InputException} that lists them all, if there is any. */
  void refuse(String file) {
    if (jobs.isEmpty()) {
      return;
    }
    List<String> lines = new ArrayList<>();
    lines.add("nothing was run, since " + file + " needs what a local run does not have:");
    jobs.forEach(
        (obstacle, ids) ->
            lines.add(
                "- "
                    + obstacle
                    + (ids.size() == 1 ? " (job " : " (jobs ")
                    + Names.first(5, List.copyOf(ids))
                    + ")"));
    lines.add(
        "choose other jobs with --job"
            + (flags.isEmpty() ? "" : ", or do without by " + String.join(" ", flags)));
    throw new InputException(lines);
  }
}
