package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Reading;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tests on the text of a health reading. Text that is not a number passes no test on numbers. */
final class ReadingPredicates {
  static final Predicate<String> YES = is("Yes");

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}(?:\\.\\d{1,20})?");

  private ReadingPredicates() {}

  static Predicate<String> is(String word) {
    return word::equalsIgnoreCase;
  }

  static Predicate<String> above(double limit) {
    return text -> number(text) > limit;
  }

  static double number(Gpu gpu, Reading reading) {
    return number(gpu.readings().getOrDefault(reading, ""));
  }

  /** NaN, which fails every comparison, where there is no number. */
  static double number(String text) {
    return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }
}
