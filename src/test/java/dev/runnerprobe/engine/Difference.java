package dev.runnerprobe.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of {@code differences.txt}, whose head explains them.
 *
 * @param replacement null to leave the whole fact out
 */
record Difference(String side, Pattern pattern, String replacement) {
  private static final Pattern LINE = Pattern.compile("(runner|we|anywhere): (.+?)(?: => ?(.*))?");

  static List<Difference> read(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(Difference::of)
        .toList();
  }

  private static Difference of(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a difference: " + line);
    }
    return new Difference(parts.group(1), Pattern.compile(parts.group(2)), parts.group(3));
  }

  /** The facts of {@code runner} or {@code we}, as they are once the differences are taken out. */
  static List<String> apply(List<Difference> differences, String side, List<String> facts) {
    Map<String, String> rewritten = new HashMap<>();
    SortedSet<String> anywhere = new TreeSet<>();
    for (String fact : new TreeSet<>(facts)) {
      String text = fact;
      for (Difference each : differences) {
        text = text == null ? null : each.rewrite(side, text, anywhere);
      }
      rewritten.put(fact, text);
    }
    List<String> kept = new ArrayList<>();
    facts.stream().map(rewritten::get).filter(text -> text != null).forEach(kept::add);
    kept.addAll(anywhere);
    return kept;
  }

  /** Null for a fact that loses its place. */
  private String rewrite(String factsSide, String fact, SortedSet<String> anywhere) {
    boolean unordered = side.equals("anywhere");
    if (!(unordered || side.equals(factsSide)) || !pattern.matcher(fact).find()) {
      return fact;
    }
    if (unordered) {
      anywhere.add(fact);
    }
    return replacement == null ? null : pattern.matcher(fact).replaceAll(replacement);
  }
}
