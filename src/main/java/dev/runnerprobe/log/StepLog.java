package dev.runnerprobe.log;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job's log that one step wrote. A composite action gives one for each of its own.
 *
 * @param title what the runner's heading calls it; null for the runner's own work, and in a log
 *     without headings
 * @param ended the time of its last line
 * @param failed whether it ends with the runner's word of an error
 */
public record StepLog(
    @Nullable String title,
    @Nullable Instant started,
    @Nullable Instant ended,
    boolean failed,
    boolean hasError,
    String text) {

  private static final Pattern HEADING = Pattern.compile("(?:##\\[group]|::group::)Run (.*)");
  private static final Pattern ACT_HEADING = Pattern.compile("⭐ +Run (?:Main )?(.*)");
  private static final Pattern ACT_FAILURE = Pattern.compile(" *❌ +Failure - .*");
  private static final Pattern SETTING = Pattern.compile("with:|env:|shell: .*|##\\[endgroup]");
  private static final Pattern CLEANUP =
      Pattern.compile(
          "Post job cleanup\\.|Cleaning up orphan processes|Stop and remove container: .*"
              + "|Print service container logs: .*|Evaluate and set job outputs"
              + "|Uploading runner diagnostic logs|A job completed hook has been configured.*");
  private static final String EXIT = "##[error]Process completed with exit code";

  /** Cuts a job's log, as the API gives it, at each step's heading and after each failed one. */
  public static List<StepLog> split(String log) {
    Splitter splitter = new Splitter();
    Iterator<String> lines = log.lines().iterator();
    for (String line = lines.hasNext() ? lines.next() : null; line != null; ) {
      String next = lines.hasNext() ? lines.next() : null;
      splitter.add(line, requireNonNullElse(next, ""));
      line = next;
    }
    splitter.cut(null);
    return splitter.steps;
  }

  private static final class Splitter {
    private final List<StepLog> steps = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private final Matcher stamp = Logs.ACTIONS_TIME_STAMP.matcher("");
    private @Nullable String title;
    private @Nullable String first;
    private @Nullable String last;
    private boolean failed;
    private boolean hasError;
    private boolean byAct;

    void add(String line, String next) {
      String time = stamp.reset(line).lookingAt() ? stamp.group(1) : null;
      String words = time == null ? line : line.substring(stamp.end());
      cutBefore(words, next);
      boolean closing = words.startsWith(EXIT) || ACT_FAILURE.matcher(words).matches();
      if (closing || words.startsWith("##[error]")) {
        failed = true;
        hasError = true;
      } else if (time != null && !words.isBlank() && !words.startsWith("##[")) {
        // A line without a time continues the one before.
        failed = false;
      }
      first = first == null ? time : first;
      last = time == null ? last : time;
      text.append(line).append('\n');
      if (closing) {
        cut(null);
      }
    }

    private void cutBefore(String words, String next) {
      Matcher act = ACT_HEADING.matcher(words);
      Matcher heading = HEADING.matcher(words);
      if (act.matches()) {
        cut(act.group(1).strip());
        byAct = true;
      } else if (!byAct && heading.matches() && opensStep(heading.group(1).strip(), next)) {
        cut(heading.group(1).strip());
      } else if (CLEANUP.matcher(words).matches()) {
        cut(null);
      }
    }

    /** A step may give a group of its own output the same kind of title. */
    private boolean opensStep(String name, String next) {
      String words = (stamp.reset(next).lookingAt() ? next.substring(stamp.end()) : next).strip();
      return ScriptEcho.hasScriptColour(next)
          || words.equals(name)
          || SETTING.matcher(words).matches();
    }

    void cut(@Nullable String nextTitle) {
      if (!text.isEmpty()) {
        steps.add(new StepLog(title, time(first), time(last), failed, hasError, text.toString()));
      }
      text.setLength(0);
      title = nextTitle;
      first = null;
      last = null;
      failed = false;
      hasError = false;
    }

    private static @Nullable Instant time(@Nullable String text) {
      try {
        return text == null ? null : Instant.parse(text);
      } catch (DateTimeException notATime) {
        return null;
      }
    }
  }
}
