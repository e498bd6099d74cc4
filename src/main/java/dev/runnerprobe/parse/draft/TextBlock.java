package dev.runnerprobe.parse.draft;

import dev.runnerprobe.log.Line;
import java.util.regex.Pattern;

/**
 * Lines gathered into one text, for a format that is read the same whether its lines were wrapped
 * or joined. A line that is not open ends with a line break.
 */
public final class TextBlock {
  private static final Pattern ELLIPSIS =
      Pattern.compile("(?m)^[\\[(<]?(?:\\.\\.\\.|…|snip|truncated)");

  private final StringBuilder text = new StringBuilder();
  private final int limit;
  private final int mostOtherLines;
  private int otherLines;

  /**
   * @param limit the most characters to gather
   * @param mostOtherLines how many lines in a row may belong to something else
   */
  public TextBlock(int limit, int mostOtherLines) {
    this.limit = limit;
    this.mostOtherLines = mostOtherLines;
  }

  /** Returns whether there is reason to go on. */
  public boolean add(Line line, boolean belongs) {
    text.append(line.text()).append(line.open() ? "" : "\n");
    otherLines = belongs ? 0 : otherLines + 1;
    return text.length() < limit && otherLines <= mostOtherLines;
  }

  public boolean isEmpty() {
    return text.isEmpty();
  }

  /** Empties it. */
  public String take() {
    String taken = text.toString();
    text.setLength(0);
    otherLines = 0;
    return taken;
  }

  /** Whether a line of the text represents lines that someone left out. */
  public static boolean hasEllipsis(String text) {
    return ELLIPSIS.matcher(text).find();
  }

  /** Without spaces and line breaks: the same however the text was wrapped. */
  public static String squeeze(String text) {
    return text.replace(" ", "").replace("\n", "");
  }
}
