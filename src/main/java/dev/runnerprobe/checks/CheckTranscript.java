package dev.runnerprobe.checks;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@link CheckScript} printed, as it is or in a job's log. */
public final class CheckTranscript {
  private static final String STAMP = "\\uFEFF?(?:\\d{4}-\\d\\d-\\d\\dT\\S+ )?";
  private static final Pattern START =
      Pattern.compile("(?md)^" + STAMP + "(== section checks)\\r?$");
  private static final Pattern STEP_END = Pattern.compile("(?m)^" + STAMP + "== exit ");
  private static final Pattern PREFIX = Pattern.compile(STAMP);

  /** What is known of one case. */
  static final class CaseRun {
    final List<StepRun> steps = new ArrayList<>();

    /** The index of the dependency for which it was not run. */
    @Nullable Integer skippedFor;

    boolean done;
  }

  private final String machine;
  private final Map<String, CaseRun> cases = new HashMap<>();
  private CaseRun current = new CaseRun();
  private StepRun step = new StepRun();
  private StringBuilder stream = new StringBuilder();
  private @Nullable String lacking;

  public CheckTranscript(String log) {
    // A runner echoes the script first, and a command in that could resemble the marker.
    int start = -1;
    for (Matcher marker = START.matcher(log); marker.find(); ) {
      start = marker.start(1);
    }
    if (start < 0) {
      // A kubelet gives only the end of a long log, which may start amid a step's output.
      machine = STEP_END.matcher(log).find() ? "" : log;
    } else {
      machine = log.substring(0, start) + "runnerprobe-end\n";
      log.substring(start).lines().forEach(this::take);
    }
  }

  /** The probe's own transcript, so that no step's output is taken for a fact. */
  public String machine() {
    return machine;
  }

  /** What the target lacks to run any case: a program's name, or {@code temporary-folder}. */
  public @Nullable String lacking() {
    return lacking;
  }

  CaseRun of(TestCase testCase) {
    return cases.getOrDefault(CheckScript.key(testCase), new CaseRun());
  }

  private void take(String stamped) {
    Matcher prefix = PREFIX.matcher(stamped);
    String line = prefix.lookingAt() ? stamped.substring(prefix.end()) : stamped;
    if (line.startsWith("|")) {
      stream.append(line, Math.min(2, line.length()), line.length()).append('\n');
    } else if (line.startsWith("== ")) {
      String[] words = (line + "  ").split(" ", -1);
      mark(words[1], words[2], words[3]);
    }
  }

  private void mark(String kind, String first, String second) {
    switch (kind) {
      case "case" -> {
        current = new CaseRun();
        cases.put(first, current);
      }
      case "step" -> {
        step = new StepRun();
        current.steps.add(step);
      }
      case "stdout" -> stream = step.out;
      case "stderr" -> stream = step.err;
      case "gap" -> step.gap = true;
      case "warning" -> step.warnings.add(List.of(first, second));
      case "exit" -> {
        step.exitCode = number(first);
        step.millis = requireNonNullElse(number(second), 0);
        step.ended = step.exitCode != null || first.equals("timeout");
      }
      case "skip" -> current.skippedFor = number(first);
      case "done" -> current.done = true;
      case "lacks" -> lacking = first;
      default -> {}
    }
  }

  private static @Nullable Integer number(String word) {
    return word.matches("\\d{1,9}") ? Integer.valueOf(word) : null;
  }
}
