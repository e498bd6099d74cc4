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
  static String summary(List<CheckResult> checks) {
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
      for (Detail detail : detailsOf(check)) {
        page.line("      ", Style.PLAIN, detail.sentence, Style.PLAIN);
        detail.lines.forEach(line -> page.line("      │ ", Style.DIM, line, Style.DIM));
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
      for (Detail detail : detailsOf(check)) {
        String lead = code(check.id()) + ": " + markdown(detail.sentence);
        String lines = detail.lines.isEmpty() ? "" : "\n\n" + Escape.block("text", detail.lines);
        // Within a summary, Markdown is not read, so the words there are our own.
        blocks.add(
            detail.folded
                ? "<details><summary>Criteria, not judged</summary>\n\n%s%s\n\n</details>"
                    .formatted(code(check.id()), lines)
                : lead + lines);
      }
    }
    return blocks;
  }

  /** All that is said under a check, as plain lines. */
  static List<String> details(CheckResult check) {
    return detailsOf(check).stream()
        .flatMap(
            detail ->
                Stream.concat(
                    Stream.of(detail.sentence), detail.lines.stream().map(line -> "| " + line)))
        .toList();
  }

  static String name(CheckResult check) {
    return check.name() == null || check.id().equals(check.name()) ? "" : " " + check.name();
  }

  /** A sentence, and the lines that it introduces. */
  private record Detail(String sentence, List<String> lines, boolean folded) {}

  private static List<Detail> detailsOf(CheckResult check) {
    List<Detail> detailsOf = new ArrayList<>();
    check
        .warnings()
        .forEach(warning -> detailsOf.add(new Detail("Warning: " + warning, List.of(), false)));
    if (check.reason() != null && check.steps().stream().noneMatch(CheckResult.Step::failed)) {
      detailsOf.add(new Detail(check.reason(), List.of(), false));
    }
    for (int index = 0; index < check.steps().size(); index++) {
      CheckResult.Step step = check.steps().get(index);
      String title = "step " + (index + 1) + ", \"" + step.name() + "\": ";
      step.warnings()
          .forEach(
              warning ->
                  detailsOf.add(new Detail("Warning in " + title + warning, List.of(), false)));
      if (step.failed()) {
        detailsOf.add(
            new Detail(
                "Failed " + title + String.join("; ", step.problems()), step.lastLines(), false));
      }
    }
    if (!check.log().isEmpty()) {
      detailsOf.add(new Detail("The end of its log:", check.log(), false));
    }
    if (check.criteria() != null) {
      detailsOf.add(
          new Detail("Criteria (not judged):", check.criteria().text().lines().toList(), true));
    }
    return detailsOf;
  }

  private static String outcome(CheckResult check) {
    Long millis = check.durationMs();
    return check.status()
        + (millis == null ? "" : String.format(Locale.ROOT, " in %.1f s", millis / 1000.0));
  }
}
