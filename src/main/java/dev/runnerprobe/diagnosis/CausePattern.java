package dev.runnerprobe.diagnosis;

import com.google.re2j.PatternSyntaxException;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern from the settings. It is matched in time that grows in line with the text. */
public record CausePattern(Cause cause, com.google.re2j.Pattern form) {
  private static final int LONGEST = 500;
  private static final int MOST_REPEATS = 1000;
  private static final Pattern COUNT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,9}),?}");

  /** Throws {@link InputException} at the position for a pattern that cannot be used. */
  public static CausePattern of(Cause cause, String text, Position position) {
    String lead = "the pattern \"" + text + "\" ";
    if (text.length() > LONGEST || repeats(text) > MOST_REPEATS) {
      throw new InputException(
          position,
          lead
              + "is over the limit of %d characters or %d repeats"
                  .formatted(LONGEST, MOST_REPEATS));
    }
    com.google.re2j.Pattern form;
    try {
      form = com.google.re2j.Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new InputException(
          position,
          lead
              + "is not an RE2 regular expression ("
              + e.getDescription()
              + "); write \\ before a sign that stands for itself, and use no look-around");
    }
    if (form.matcher("").find()) {
      throw new InputException(
          position, lead + "matches empty text; name some of the message's words");
    }
    return new CausePattern(cause, form);
  }

  /** Counted repeats are written out when compiled, and those of groups may multiply. */
  private static double repeats(String text) {
    double groups = 1;
    double single = 1;
    for (Matcher count = COUNT.matcher(text); count.find(); ) {
      int times = Math.max(1, Integer.parseInt(count.group(2)));
      groups *= count.group(1).isEmpty() ? 1 : times;
      single = count.group(1).isEmpty() ? Math.max(single, times) : single;
    }
    return groups * single;
  }
}
