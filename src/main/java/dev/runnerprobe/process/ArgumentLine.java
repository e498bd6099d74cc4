package dev.runnerprobe.process;

import java.util.ArrayList;
import java.util.List;

/** Splits a line into a program's arguments, as GitHub's runner does. */
public final class ArgumentLine {
  private ArgumentLine() {}

  /**
   * No shell reads the line: only double quotes group words, and a backslash escapes only those.
   */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean quoted = false;
    boolean started = false;
    for (int at = 0; at <= line.length(); at++) {
      if (at == line.length() || (!quoted && Character.isWhitespace(line.charAt(at)))) {
        if (started) {
          words.add(word.toString());
        }
        word.setLength(0);
        started = false;
        continue;
      }
      started = true;
      if (line.charAt(at) == '"') {
        quoted = !quoted;
      } else {
        at += line.startsWith("\\\"", at) ? 1 : 0;
        word.append(line.charAt(at));
      }
    }
    return words;
  }
}
