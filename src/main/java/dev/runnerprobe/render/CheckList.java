package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.code;
import static dev.runnerprobe.text.Escape.markdown;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Page.Style;
import dev.runnerprobe.report.CheckResult;
import dev.runnerprobe.text.Escape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A machine's checks, in each form. */
final class CheckList {
  private CheckList() {}

  /** Such as {@code 1 of 3 checks failed, 1 skipped}. */
  static String tally(List<CheckResult> checks) {
    long passed = checks.stream().filter(CheckResult::passed).count();
    long failed = checks.stream().filter(CheckResult::failed).count();
    long skipped = checks.size() - passed - failed;
    return (failed > 0 ? failed : passed)
        + " of "
        + Wording.count(checks.size(), "check")
        + (failed > 0 ? " failed" : " passed")
        + (skipped > 0 ? ", " + skipped + " skipped" : "");
  }

  static void text(List<CheckResult> checks, Page page) {
    for (CheckResult check : checks) {
      page.line(
          check.passed() ? "  ✓ " : check.failed() ? "  ✗ " : "  - ",
          check.passed() ? Style.GOOD : check.failed() ? Style.BAD : Style.DOUBTFUL,
          check.id() + name(check) + ": " + outcome(check),
          Style.PLAIN);
      for (Passage passage : passages(check)) {
        page.line("      ", Style.PLAIN, passage.sentence, Style.PLAIN);
        passage.lines.forEach(line -> page.line("      │ ", Style.DIM, line, Style.DIM));
      }
    }
  }

  static List<String> markdownBlocks(List<CheckResult> checks) {
    List<String> blocks = new ArrayList<>();
    blocks.add(
        "| Check | Name | Result |\n|---|---|---|\n"
            + checks.stream()
                .map(
                    check ->
                        MarkdownReport.row(
                            code(check.id()),
                            markdown(requireNonNullElse(check.name(), "")),
                            (check.passed() ? "✅ " : check.failed() ? "❌ " : "⏭️ ")
                                + markdown(outcome(check))))
                .collect(joining("\n")));
    for (CheckResult check : checks) {
      for (Passage passage : passages(check)) {
        String lead = code(check.id()) + ": " + markdown(passage.sentence);
        String lines = passage.lines.isEmpty() ? "" : "\n\n" + Escape.block("text", passage.lines);
        // Within a summary, Markdown is not read, so the words there are our own.
        blocks.add(
            passage.folded
                ? "<details><summary>Criteria, not judged</summary>\n\n%s%s\n\n</details>"
                    .formatted(code(check.id()), lines)
                : lead + lines);
      }
    }
    return blocks;
  }

  /** All that is said under a check, as plain lines. */
  static List<String> details(CheckResult check) {
    return passages(check).stream()
        .flatMap(
            passage ->
                Stream.concat(
                    Stream.of(passage.sentence), passage.lines.stream().map(line -> "| " + line)))
        .toList();
  }

  static String name(CheckResult check) {
    return check.name() == null || check.id().equals(check.name()) ? "" : " " + check.name();
  }

  /** A sentence, and the lines that it introduces. */
  private record Passage(String sentence, List<String> lines, boolean folded) {}

  private static List<Passage> passages(CheckResult check) {
    List<Passage> passages = new ArrayList<>();
    check
        .warnings()
        .forEach(warning -> passages.add(new Passage("Warning: " + warning, List.of(), false)));
    if (check.reason() != null && check.steps().stream().noneMatch(CheckResult.Step::failed)) {
      passages.add(new Passage(check.reason(), List.of(), false));
    }
    for (int index = 0; index < check.steps().size(); index++) {
      CheckResult.Step step = check.steps().get(index);
      String title = "step " + (index + 1) + ", \"" + step.name() + "\": ";
      step.warnings()
          .forEach(
              warning ->
                  passages.add(new Passage("Warning in " + title + warning, List.of(), false)));
      if (step.failed()) {
        passages.add(
            new Passage(
                "Failed " + title + String.join("; ", step.problems()), step.lastLines(), false));
      }
    }
    if (!check.log().isEmpty()) {
      passages.add(new Passage("The end of its log:", check.log(), false));
    }
    if (check.criteria() != null) {
      passages.add(
          new Passage("Criteria (not judged):", check.criteria().text().lines().toList(), true));
    }
    return passages;
  }

  private static String outcome(CheckResult check) {
    Long millis = check.durationMs();
    return check.status()
        + (millis == null ? "" : String.format(Locale.ROOT, " in %.1f s", millis / 1000.0));
  }
}
