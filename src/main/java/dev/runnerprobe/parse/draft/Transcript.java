package dev.runnerprobe.parse.draft;

import dev.runnerprobe.log.Line;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What our own probe printed, in sections.
 *
 * @param whole whether both its first and its last line are there
 */
public record Transcript(List<Section> sections, boolean whole) {

  /**
   * One command's output.
   *
   * @param lines without their bars, and with spaces collapsed
   * @param status an exit code, {@code missing}, {@code timeout}, {@code skipped} or {@code cut};
   *     empty if the transcript breaks off before it
   * @param damaged whether a line was wrapped or something else came between the lines
   */
  public record Section(String title, List<Line> lines, String status, boolean damaged) {
    static final Section ABSENT = new Section("", List.of(), "", false);

    /** Whether the command succeeded and all its output is here. */
    public boolean complete() {
      return status.equals("0") && !damaged;
    }

    /** The lines that are known to be whole. */
    public List<String> texts() {
      return lines.stream().filter(line -> !line.open()).map(Line::text).toList();
    }

    public String text() {
      return String.join("\n", texts());
    }

    /** The value of the first {@code key: value} line with this key. */
    public @Nullable String value(String key) {
      return texts().stream()
          .filter(line -> line.startsWith(key + ": "))
          .map(line -> line.substring(key.length() + 2))
          .findFirst()
          .orElse(null);
    }

    /** Each line's match; null unless the section is complete and every line has the form. */
    public @Nullable List<Matcher> rows(Pattern form) {
      List<Matcher> rows = texts().stream().map(form::matcher).toList();
      return complete() && rows.stream().allMatch(Matcher::matches) ? rows : null;
    }
  }

  /** The section with this title, or {@link Section#ABSENT}. */
  public Section section(String title) {
    return sections.stream()
        .filter(section -> section.title().equals(title))
        .findFirst()
        .orElse(Section.ABSENT);
  }

  public List<Section> startingWith(String prefix) {
    return sections.stream().filter(section -> section.title().startsWith(prefix)).toList();
  }
}
