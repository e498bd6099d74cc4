package dev.runnerprobe.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shell script as its commands, each with the branches that lead to it. */
final class Script {
  private static final Pattern KEYWORD =
      Pattern.compile(
          "(?:then|do|else|\\{)\\s+|if\\b|fi\\b|esac\\b|case\\s+(\\S.*?)\\s+in(?:\\s+|$)|(?:function\\s+)?[\\w-]+\\s*\\(\\)");
  private static final Pattern ARM = Pattern.compile("\\(?([^()]+)\\)\\s*");
  private static final Pattern SEPARATOR =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'|\\$\\{\\{.*?}}|(;;&?|;|&&|\\|\\||(?<!\\S)#.*)");
  private static final Pattern HEREDOC = Pattern.compile("(?<!<)<<-?\\s*[\"']?([A-Za-z_]\\w*)");
  private static final Pattern TEST = Pattern.compile("\\[.*|test .*|grep .*|command -v .*");

  /** The arm of a {@code case}: what is tested, its patterns, and those of the arms before it. */
  record Arm(String subject, List<String> patterns, List<String> earlier) {}

  /**
   * One command.
   *
   * @param offset where it starts in the script
   * @param conditional whether an {@code if}, a test or another command's failure decides that it
   *     runs
   */
  record Command(String text, int offset, boolean conditional, List<Arm> arms) {}

  private final List<Command> commands = new ArrayList<>();
  private final List<Arm> arms = new ArrayList<>();
  private int ifs;
  private boolean inFunction;
  private boolean awaitsArm;

  private Script() {}

  static List<Command> commands(String text) {
    Script script = new Script();
    String heredocEnd = null;
    int offset = 0;
    // Spaces take the place of a continuation, so that offsets stay true.
    for (String line : text.replace("\\\n", "  ").split("\n", -1)) {
      if (heredocEnd == null) {
        script.line(line, offset);
        Matcher heredoc = HEREDOC.matcher(line);
        heredocEnd =
            line.contains("<<") && !line.contains("echo") && heredoc.find()
                ? heredoc.group(1)
                : null;
      } else if (line.strip().equals(heredocEnd)) {
        heredocEnd = null;
      }
      offset += line.length() + 1;
    }
    return script.commands;
  }

  private void line(String line, int offset) {
    Matcher separator = SEPARATOR.matcher(line);
    boolean guarded = false;
    int start = 0;
    while (separator.find()) {
      String sign = separator.group(1);
      if (sign != null) {
        String command = line.substring(start, separator.start());
        command(command, offset + start, guarded);
        guarded =
            sign.equals("||")
                || (sign.equals("&&") && (guarded || TEST.matcher(command.strip()).matches()));
        awaitsArm |= sign.startsWith(";;") && !arms.isEmpty();
        start = separator.end();
      }
    }
    command(line.substring(start), offset + start, guarded);
  }

  private void command(String text, int offset, boolean guarded) {
    String rest = text.stripLeading();
    int at = offset + text.length() - rest.length();
    Matcher keyword = KEYWORD.matcher(rest);
    Matcher arm = ARM.matcher(rest);
    if (awaitsArm && !rest.startsWith("esac") && arm.lookingAt()) {
      Arm last = arms.remove(arms.size() - 1);
      List<String> patterns =
          Stream.of(arm.group(1).split("\\|"))
              .map(pattern -> pattern.strip().replaceAll("[\"']", ""))
              .toList();
      arms.add(
          new Arm(
              last.subject,
              patterns,
              Stream.concat(last.earlier.stream(), last.patterns.stream()).toList()));
      awaitsArm = false;
      command(rest.substring(arm.end()), at + arm.end(), false);
    } else if (keyword.lookingAt()) {
      keyword(keyword.group().strip(), keyword.group(1));
      command(rest.substring(keyword.end()), at + keyword.end(), guarded);
    } else if (rest.strip().equals("}")) {
      inFunction = false;
    } else if (!rest.isEmpty()) {
      commands.add(new Command(rest, at, guarded || ifs > 0 || inFunction, List.copyOf(arms)));
    }
  }

  private void keyword(String word, @Nullable String subject) {
    if (subject != null) {
      arms.add(new Arm(subject, List.of(), List.of()));
      awaitsArm = true;
    } else if (word.equals("esac") && !arms.isEmpty()) {
      arms.remove(arms.size() - 1);
      awaitsArm = false;
    } else if (word.equals("if") || word.equals("fi")) {
      ifs = Math.max(0, ifs + (word.equals("if") ? 1 : -1));
    } else {
      inFunction |= word.endsWith(")");
    }
  }
}
