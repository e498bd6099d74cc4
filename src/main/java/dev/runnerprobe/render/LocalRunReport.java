package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.code;
import static dev.runnerprobe.text.Escape.markdown;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Page.Style;
import dev.runnerprobe.report.FetchedCommit;
import dev.runnerprobe.report.LocalJob;
import dev.runnerprobe.report.LocalWork;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.Escape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A run on this machine: its jobs and causes as for any run, then what each job left. */
final class LocalRunReport implements View {
  private final RunReport overview;
  private final List<LocalJob> jobs;

  LocalRunReport(Result.LocalRun report) {
    this.jobs = report.localJobs();
    this.overview =
        new RunReport(
            report,
            jobs.stream().flatMap(job -> job.work().skippedActions().stream()).distinct().toList());
  }

  @Override
  public String text(Screen screen) {
    Page page = new Page(screen);
    for (LocalJob job : jobs) {
      LocalWork work = job.work();
      if (hasDetails(work)) {
        page.gap();
        page.line(job.job().name(), Style.BOLD);
        steps(work)
            .forEach(
                step ->
                    page.line(
                        "  " + mark(step) + " ",
                        style(step),
                        step.name() + suffix(step),
                        Style.PLAIN));
        work.skippedActions()
            .forEach(
                action -> page.line("  Skipped action: ", Style.DOUBTFUL, action, Style.PLAIN));
        withoutContainers(work, text -> text)
            .forEach(line -> page.line("  --no-container: ", Style.DOUBTFUL, line, Style.PLAIN));
        work.annotations()
            .forEach(
                note ->
                    page.line(
                        "  " + note.level() + ": ",
                        note.level().equals("error") ? Style.BAD : Style.DOUBTFUL,
                        words(note),
                        Style.PLAIN));
        work.outputs()
            .forEach(
                (name, value) ->
                    page.line("  Output: ", Style.DIM, name + " = " + value, Style.PLAIN));
        Stream.ofNullable(work.summary())
            .flatMap(String::lines)
            .forEach(line -> page.verbatim("  │ ", line));
      }
    }
    if (!fetched().isEmpty()) {
      page.gap();
      page.line("From other repositories", Style.BOLD);
      fetched()
          .forEach(
              each ->
                  page.line("  ", Style.PLAIN, each.uses() + " at " + each.commit(), Style.PLAIN));
    }
    String details = page.toString();
    return overview.text(screen) + (details.isEmpty() ? "" : "\n" + details);
  }

  @Override
  public String markdownText() {
    StringBuilder text = new StringBuilder(overview.markdownText());
    for (LocalJob job : jobs) {
      LocalWork work = job.work();
      if (hasDetails(work)) {
        List<String> items = new ArrayList<>();
        steps(work).forEach(step -> items.add(mark(step) + " " + code(step.name()) + suffix(step)));
        work.skippedActions().forEach(action -> items.add("Skipped action: " + code(action)));
        withoutContainers(work, Escape::code)
            .forEach(line -> items.add("`--no-container`: " + line));
        work.annotations().forEach(note -> items.add(note.level() + ": " + markdown(words(note))));
        work.outputs().forEach((name, value) -> items.add("Output: " + code(name + " = " + value)));
        text.append("\n#### ")
            .append(markdown(job.job().name()))
            .append("\n")
            .append(items.isEmpty() ? "" : "\n");
        items.forEach(item -> text.append("- ").append(item).append('\n'));
        text.append(work.summary() == null ? "" : "\n" + fenced(work.summary()));
      }
    }
    text.append(fetched().isEmpty() ? "" : "\n#### From other repositories\n\n");
    fetched()
        .forEach(
            each ->
                text.append(
                    "- "
                        + code(each.uses())
                        + " at "
                        + code(String.valueOf(each.commit()))
                        + "\n"));
    return text.toString();
  }

  private List<FetchedCommit> fetched() {
    return jobs.stream().flatMap(job -> job.work().fetched().stream()).distinct().toList();
  }

  private static List<String> withoutContainers(LocalWork work, UnaryOperator<String> style) {
    return work.containers().stream()
        .filter(each -> !each.used())
        .map(
            each ->
                each.service() == null
                    ? "the steps ran on the host, not in " + style.apply(each.image())
                    : "the service " + style.apply(each.service()) + " was not started")
        .toList();
  }

  /**
   * A summary holds what programs printed, so in a comment it stays text: no mention, image or
   * HTML.
   */
  private static String fenced(String summary) {
    return Escape.block("markdown", summary.lines().toList()) + "\n";
  }

  /** What a JUnit case adds about a job. */
  static String details(LocalWork work) {
    return Stream.of(
            work.skippedActions().stream().map(action -> " Skipped action: " + action + "."),
            withoutContainers(work, text -> text).stream()
                .map(line -> " --no-container: " + line + "."),
            work.fetched().stream().map(each -> " " + each.uses() + " at " + each.commit() + "."),
            work.annotations().stream().map(note -> " " + note.level() + ": " + words(note)))
        .flatMap(lines -> lines)
        .collect(joining());
  }

  private static boolean hasDetails(LocalWork work) {
    return !steps(work).isEmpty()
        || !work.skippedActions().isEmpty()
        || work.containers().stream().anyMatch(each -> !each.used())
        || !work.annotations().isEmpty()
        || !work.outputs().isEmpty()
        || work.summary() != null;
  }

  /** Steps are listed where one of them failed or was cancelled. */
  private static List<LocalWork.Step> steps(LocalWork work) {
    List<LocalWork.Step> steps = work.steps();
    return steps.stream().allMatch(step -> step.outcome().matches("success|skipped"))
        ? List.of()
        : steps;
  }

  private static String mark(LocalWork.Step step) {
    return switch (step.outcome()) {
      case "success" -> "✓";
      case "skipped" -> "·";
      default -> "✗";
    };
  }

  private static Style style(LocalWork.Step step) {
    return switch (step.conclusion()) {
      case "success" -> step.outcome().equals("success") ? Style.GOOD : Style.DOUBTFUL;
      case "skipped" -> Style.DIM;
      default -> Style.BAD;
    };
  }

  private static String suffix(LocalWork.Step step) {
    if (!step.outcome().equals(step.conclusion())) {
      return " (continue-on-error)";
    }
    return step.outcome().matches("success|failure") ? "" : " (" + step.outcome() + ")";
  }

  private static String words(LocalWork.Note note) {
    String place =
        note.file() == null
            ? ""
            : note.file() + (note.line() == null ? "" : ":" + note.line()) + ": ";
    return place + (note.title() == null ? "" : note.title() + ": ") + note.message();
  }
}
