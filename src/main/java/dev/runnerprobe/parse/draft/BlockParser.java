package dev.runnerprobe.parse.draft;

import dev.runnerprobe.log.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gathers one tool's output and reads it as a whole, so that wrapped and joined lines need no
 * state.
 *
 * <p>Every line of the text ends with a line break. One whose end may be missing gets {@code ***}
 * first, like a masked secret, so no pattern takes half a value for a whole one.
 */
public final class BlockParser implements Parser {
  /** rocminfo prints 200,000 characters for eight GPUs in eight partitions each. */
  private static final int LIMIT = 1 << 20;

  private static final int MOST_OTHER_LINES = 12;

  private final Consumer<MachineDraft> found;
  private final Pattern start;
  private final Pattern belongs;
  private final Function<String, List<MachineDraft>> reader;
  private final TextBlock block = new TextBlock(LIMIT, MOST_OTHER_LINES);

  /**
   * @param start found in the output's first line
   * @param belongs found in most of its other lines
   * @param reader gives a draft for each run of the tool in the text
   */
  public BlockParser(
      Consumer<MachineDraft> found,
      Pattern start,
      Pattern belongs,
      Function<String, List<MachineDraft>> reader) {
    this.found = found;
    this.start = start;
    this.belongs = belongs;
    this.reader = reader;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    boolean starts = start.matcher(text).find();
    if (block.isEmpty() && !starts) {
      return false;
    }
    boolean tooLong = text.length() > LIMIT;
    String kept = tooLong ? text.substring(0, LIMIT) : text;
    Line closed = new Line(line.open() || tooLong ? kept + "***" : kept, false);
    if (!block.add(closed, starts || belongs.matcher(text).find())) {
      finish();
    }
    return !block.isEmpty();
  }

  @Override
  public void finish() {
    if (!block.isEmpty()) {
      reader.apply(block.take()).stream().filter(MachineDraft::describes).forEach(found);
    }
  }

  /** The parts of the text that each begin with a match; what precedes the first is left out. */
  public static List<String> parts(Pattern first, String text) {
    List<String> parts = new ArrayList<>();
    Matcher match = first.matcher(text);
    int from = -1;
    while (match.find()) {
      if (from >= 0) {
        parts.add(text.substring(from, match.start()));
      }
      from = match.start();
    }
    if (from >= 0) {
      parts.add(text.substring(from));
    }
    return parts;
  }
}
