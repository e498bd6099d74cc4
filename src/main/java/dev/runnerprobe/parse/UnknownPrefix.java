package dev.runnerprobe.parse;

import dev.runnerprobe.log.KeywordFilter;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.tools.VendorTableLayout;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes a prefix of a kind that log cleaning does not know. Some formats open with a line that is
 * known exactly, so what appears before it is the prefix, and only its digits vary.
 */
final class UnknownPrefix {
  static final List<String> OPENINGS =
      Stream.concat(
              Stream.of(
                  "| NVIDIA-SMI ",
                  "==============NVSMI LOG",
                  "<nvidia_smi_log>",
                  "ROCk module ",
                  "runnerprobe-transcript ",
                  "## Node probe: ",
                  "Collecting environment information"),
              VendorTableLayout.ALL.stream().flatMap(layout -> Stream.ofNullable(layout.opening())))
          .toList();
  private static final KeywordFilter ANY_OPENING = new KeywordFilter(List.of(OPENINGS));
  private static final Pattern PARTS = Pattern.compile("(\\d+)|(\\s+)|[^\\d\\s]+");

  /** The format's own lines joined to its opening, or the comment sign of a script. */
  private static final Pattern NO_PREFIX = Pattern.compile("--\\+|\\?>|dtd\">|#$");

  private static final int LONGEST = 150;
  private static final int MOST_MISSES = 20;

  private @Nullable Pattern form;
  private int misses;

  /**
   * Returns the line without its prefix.
   *
   * @param mayLearn false inside a transcript, whose bars are no prefix
   */
  Line strip(Line line, boolean mayLearn) {
    String text = line.text();
    if (mayLearn && ANY_OPENING.in(text) != 0) {
      learn(text);
    }
    if (form == null) {
      return line;
    }
    Matcher prefix = form.matcher(text);
    if (prefix.lookingAt()) {
      misses = 0;
      return line.with(text.substring(prefix.end()));
    }
    form = ++misses > MOST_MISSES ? null : form;
    return line;
  }

  boolean isIdle() {
    return form == null;
  }

  private void learn(String text) {
    int at = OPENINGS.stream().mapToInt(text::indexOf).filter(i -> i >= 0).min().orElse(0);
    String prefix = at > LONGEST ? "" : text.substring(0, at).strip();
    misses = 0;
    form = prefix.isEmpty() || NO_PREFIX.matcher(prefix).find() ? null : shape(prefix);
  }

  private static Pattern shape(String prefix) {
    StringBuilder shape = new StringBuilder("\\s*+");
    for (Matcher part = PARTS.matcher(prefix); part.find(); ) {
      if (part.group(1) != null) {
        shape.append("\\s*+\\d++");
      } else {
        shape.append(part.group(2) != null ? "\\s*+" : Pattern.quote(part.group()));
      }
    }
    return Pattern.compile(shape.toString());
  }
}
