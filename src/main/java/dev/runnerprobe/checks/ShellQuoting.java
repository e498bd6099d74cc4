package dev.runnerprobe.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds how each {@code {{name}}} of a command is quoted, so that the script can put a value there
 * as text. The words are those that {@code rp_as_text} in checks.sh takes.
 */
final class ShellQuoting {
  /** Where bash would evaluate a value, however it is quoted. Only a plain word may go there. */
  private static final String UNSAFE = "unsafe";

  private static final String DOUBLE = "double";
  private static final int DEEPEST = 100;

  private static final Pattern NAME = Pattern.compile("\\{\\{[A-Za-z0-9_]+}}");
  private static final Pattern HERE_DOCUMENT =
      Pattern.compile("<<(-?)[ \\t]*((?:'[^'\\n]*+'|\"[^\"\\n]*+\"|[^\\s;&|<>()'\"]++)++)");

  /** {@code [[ ]]} evaluates both sides of a numeric comparison. */
  private static final Pattern COMPARISON =
      Pattern.compile(
          "[^\\s]*\\{\\{\\w+}}\\S*\\s+-(?:eq|ne|lt|le|gt|ge)\\b|-(?:eq|ne|lt|le|gt|ge)\\s+\\S*\\{\\{\\w+}}");

  /**
   * Where else bash reads arithmetic or a variable's name, in a command whose names are plain
   * words.
   */
  private static final Pattern EVALUATED =
      Pattern.compile(
          String.join(
              "|",
              // A subscript, an offset or a length, and the old form of $(( )).
              "\\$\\{[#!]?[\\w@*]++(?:\\[|:(?![-=+?]))(?:[^{}]++|\\{[^{}]*+})*+",
              "\\$\\[(?:[^\\[\\]]++|\\[[^\\]]*+])*+",
              "(?<![^\\s;&|(])\\w*+\\[[^\\]\\n]*+]\\+?=",
              "(?:^|[;&|({\\n]|\\b(?:then|do|else|if|while) )[ \\t]*+"
                  + "(?:let|unset|read|(?:declare|local|typeset) +-\\w*[in]\\w*) [^;&|<\\n]*+",
              "(?:\\bprintf|\\btest|\\[) +-v +\\S++"));

  /** Within {@code case}, a parenthesis ends a pattern and not a {@code $(}. */
  private static final Pattern CASE = Pattern.compile("case\\s[^\\n;]{1,200}?\\sin\\s");

  private static final Pattern ESAC = Pattern.compile("esac\\b");

  private record HereDocument(String delimiter, boolean quoted, boolean stripsTabs) {}

  private final String command;
  private final Map<Integer, String> quoting = new HashMap<>();
  private final List<HereDocument> pending = new ArrayList<>();
  private int at;
  private int depth;

  private ShellQuoting(String command) {
    this.command = command;
  }

  /** One word for each name, in order. */
  static List<String> ofNames(String command) {
    List<Integer> names = NAME.matcher(command).results().map(MatchResult::start).toList();
    if (names.isEmpty()) {
      return List.of();
    }
    ShellQuoting scan = new ShellQuoting(command);
    scan.words('\0');
    if (command.contains("[[")) {
      scan.unmark(COMPARISON.matcher(command));
    }
    scan.unmark(
        EVALUATED.matcher(
            NAME.matcher(command).replaceAll(name -> "_".repeat(name.group().length()))));
    return names.stream().map(index -> scan.quoting.getOrDefault(index, UNSAFE)).toList();
  }

  private void unmark(Matcher places) {
    places
        .results()
        .forEach(
            place ->
                quoting.keySet().removeIf(index -> index >= place.start() && index < place.end()));
  }

  /** Reads unquoted text, through the character that closes it. */
  private void words(char closer) {
    if (++depth > DEEPEST) {
      at = command.length();
    }
    int openCases = 0;
    while (at < command.length()
        && ((openCases > 0 && closer == ')') || !skip(String.valueOf(closer)))) {
      boolean startsWord = at == 0 || " \t\n;&|(".indexOf(command.charAt(at - 1)) >= 0;
      if (startsWord && isAt(CASE)) {
        openCases++;
      } else if (startsWord && openCases > 0 && isAt(ESAC)) {
        openCases--;
      }
      if (skip("'")) {
        single("single", false);
      } else if (skip("$'")) {
        single("ansi", true);
      } else if (skip("\"")) {
        doubleQuoted(() -> skip("\""));
      } else if (startsWord && command.startsWith("#", at)) {
        mark(lineEnd(), DOUBLE);
      } else if (startsWord && skip("((")) {
        arithmetic();
      } else if (skip("(")) {
        words(')');
      } else if (skip("\n")) {
        hereDocuments();
      } else if (!skip("<<<") && !startsHereDocument() && !expansion()) {
        mark(at + 1, "none");
      }
    }
    depth--;
  }

  private void single(String kind, boolean hasEscapes) {
    while (at < command.length() && !skip("'")) {
      if (hasEscapes && skip("\\")) {
        at++;
      } else {
        mark(at + 1, kind);
      }
    }
  }

  private void doubleQuoted(BooleanSupplier ends) {
    while (at < command.length() && !ends.getAsBoolean()) {
      if (!expansion()) {
        mark(at + 1, DOUBLE);
      }
    }
  }

  /** Reads what means the same with and without double quotes. False if none starts here. */
  private boolean expansion() {
    if (skip("\\")) {
      at++;
    } else if (skip("$((")) {
      arithmetic();
    } else if (skip("$(")) {
      words(')');
    } else if (skip("`")) {
      words('`');
    } else {
      return false;
    }
    return true;
  }

  private void arithmetic() {
    for (int open = 2; open > 0 && at < command.length(); at++) {
      open += command.charAt(at) == '(' ? 1 : command.charAt(at) == ')' ? -1 : 0;
    }
  }

  private boolean startsHereDocument() {
    Matcher start = HERE_DOCUMENT.matcher(command).region(at, command.length());
    if (!start.lookingAt()) {
      return false;
    }
    String delimiter = start.group(2).replaceAll("['\"\\\\]", "");
    pending.add(
        new HereDocument(delimiter, !delimiter.equals(start.group(2)), !start.group(1).isEmpty()));
    at = start.end();
    return true;
  }

  private void hereDocuments() {
    List<HereDocument> documents = List.copyOf(pending);
    pending.clear();
    for (HereDocument document : documents) {
      Matcher last =
          Pattern.compile(
                  "(?md)^"
                      + (document.stripsTabs ? "\\t*" : "")
                      + Pattern.quote(document.delimiter)
                      + "$")
              .matcher(command);
      boolean closed = at <= command.length() && last.find(at);
      int end = closed ? last.start() : command.length();
      if (document.quoted) {
        mark(end, "here-document:" + document.delimiter);
      } else {
        doubleQuoted(() -> at >= end);
      }
      at = Math.max(at, closed ? last.end() + 1 : end);
    }
  }

  private boolean isAt(Pattern pattern) {
    return pattern.matcher(command).region(at, command.length()).lookingAt();
  }

  private int lineEnd() {
    int end = command.indexOf('\n', at);
    return end < 0 ? command.length() : end;
  }

  private void mark(int end, String kind) {
    for (; at < end; at++) {
      if (command.charAt(at) == '{') {
        quoting.put(at, kind);
      }
    }
  }

  private boolean skip(String text) {
    boolean found = command.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }
}
