package dev.runnerprobe.engine;

import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.secret.PrivateKeyLines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One job's log and annotations. One thread at a time may use it. */
final class JobLog {
  private static final int LONGEST_SHOWN = 64 << 10;
  private static final int TAIL = 256 << 10;

  /** GitHub's limits: characters in an annotation, and annotations of one level for a step. */
  private static final int LONGEST_NOTE = 4096;

  private static final int MOST_NOTES = 10;
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-?]{0,64}[ -/]?[@-~]");

  private final String job;
  private final LiveLog live;
  private final Masks masks;
  private final PrivateKeyLines privateKeys = new PrivateKeyLines();
  private final List<String> pending = new ArrayList<>();
  private final StringBuilder tail = new StringBuilder();
  private final List<JobResult.Note> notes = new ArrayList<>();
  private final Map<String, Integer> notesOfStep = new HashMap<>();

  JobLog(String job, LiveLog live, Masks masks) {
    this.job = job;
    this.live = live;
    this.masks = masks;
  }

  void startStep(String name) {
    tail.setLength(0);
    notesOfStep.clear();
    say("▶ " + name);
  }

  /** A line of our own, which is not evidence of why a step failed. */
  void say(String line) {
    flush();
    live.say(job, shown(line));
  }

  /** A line of a step's output. It is seen at the next {@link #flush}. */
  void line(String line) {
    masks.addPrinted(line);
    add(privateKeys.apply(shown(line)), "", "");
  }

  private void add(String shown, String liveLead, String keptLead) {
    pending.add(liveLead.isEmpty() ? shown : liveLead + shown);
    tail.append(keptLead).append(shown).append('\n');
    if (tail.length() > 2 * TAIL) {
      tail.delete(0, tail.indexOf("\n", tail.length() - TAIL) + 1);
    }
  }

  /** Masked, cut to a limit, and without colours. */
  String shown(String line) {
    String text =
        line.length() <= LONGEST_SHOWN
            ? masks.apply(line)
            : masks.apply(line, LONGEST_SHOWN) + " [the line is cut here]";
    // Taking colours out can join the halves of a secret.
    return text.indexOf(0x1b) < 0 ? text : masks.apply(COLOUR.matcher(text).replaceAll(""));
  }

  void flush() {
    if (!pending.isEmpty()) {
      live.write(job, pending);
      pending.clear();
    }
  }

  void error(String message) {
    annotate("error", message, Map.of());
  }

  void warn(String message) {
    annotate("warning", message, Map.of());
  }

  void annotate(String level, String message, Map<String, String> properties) {
    note(level, print(level, message), properties);
  }

  /** Writes a message with its level to the log alone, and returns it as it is shown. */
  String print(String level, String message) {
    String shown = shown(message);
    boolean first = true;
    for (String line : shown.split("\r\n|[\r\n]")) {
      add(line, first ? level + ": " : "", first ? "##[" + level + "]" : "");
      first = false;
    }
    flush();
    return shown;
  }

  /** An annotation alone, for a message that is in the log already, and masked. */
  void note(String level, String shown, Map<String, String> properties) {
    if (notesOfStep.merge(level, 1, Integer::sum) <= MOST_NOTES) {
      Map<String, String> kept = new LinkedHashMap<>();
      properties.forEach((key, value) -> kept.put(key, cut(shown(value))));
      notes.add(new JobResult.Note(level, cut(shown), kept));
    }
  }

  private static String cut(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_NOTE));
  }

  /** The end of the current step's log. */
  String tail() {
    return tail.toString();
  }

  List<JobResult.Note> notes() {
    return List.copyOf(notes);
  }
}
