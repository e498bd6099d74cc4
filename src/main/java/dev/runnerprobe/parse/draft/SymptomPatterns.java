package dev.runnerprobe.parse.draft;

import dev.runnerprobe.facts.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Messages that each state a symptom. */
public final class SymptomPatterns {
  /**
   * A script that prints or looks for a message, or source code that names one, does not show it.
   */
  private static final Pattern SCRIPT =
      Pattern.compile(
          "(?:^|[ (;|])(?:echo|printf|e?grep|Write-Host) (?:-\\w+ ){0,3}[^;|]*$"
              + "|(?:\\bcase|[=!]=|enumeration value|#define) .?$");

  private static final int LOOK_BACK = 80;

  private record Phrase(Symptom.Kind kind, Pattern form) {}

  private final List<Phrase> phrases = new ArrayList<>();

  public SymptomPatterns add(Symptom.Kind kind, String... forms) {
    for (String form : forms) {
      phrases.add(new Phrase(kind, Pattern.compile(form)));
    }
    return this;
  }

  /** Reports each symptom that the line states, with its evidence. */
  public void read(String text, BiConsumer<Symptom.Kind, String> found) {
    for (Phrase phrase : phrases) {
      Matcher match = phrase.form().matcher(text);
      if (match.find()) {
        String before = text.substring(Math.max(0, match.start() - LOOK_BACK), match.start());
        if (!SCRIPT.matcher(before).find()) {
          found.accept(phrase.kind(), PrintedValues.around(text, match.start()));
        }
      }
    }
  }
}
