package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.code;
import static dev.runnerprobe.text.Escape.markdown;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Page.Style;
import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.PlannedJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.WorkflowInfo;
import dev.runnerprobe.text.Escape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A workflow's plan, as text and as Markdown with a Mermaid graph. */
final class PlanReport implements View {
  private final WorkflowInfo workflow;
  private final List<PlannedJob> jobs;
  private final List<FileNote> notes;

  PlanReport(Result.Plan report) {
    this.workflow = report.workflow();
    this.jobs = report.jobs();
    this.notes = report.fileNotes();
  }

  @Override
  public String text(Screen screen) {
    Page page = new Page(screen);
    page.line(title() + " · " + overview(), Style.BOLD);
    Function<PlannedJob, String> name = Page.column(jobs, PlanReport::name);
    int stage = 0;
    List<String> before = List.of();
    for (PlannedJob job : jobs) {
      if (job.plan().stage() != stage) {
        stage = job.plan().stage();
        page.gap();
        page.line("Stage " + stage, Style.BOLD);
      }
      Boolean runs = job.plan().runs();
      String lead = runs == null ? "  ? " : runs ? "  ✓ " : "  - ";
      page.line(
          lead + name.apply(job),
          runs == null ? Style.DOUBTFUL : runs ? Style.GOOD : Style.DIM,
          job.plan().runsOn(),
          Style.PLAIN);
      conditions(job, value -> value)
          .forEach(condition -> page.line("      ", Style.PLAIN, condition, Style.DIM));
      List<String> work = work(job, value -> value);
      (work.size() > 1 && work.equals(before) ? List.of("as above") : work)
          .forEach(line -> page.line("      ", Style.PLAIN, line, Style.PLAIN));
      before = work;
    }
    FileNotes.write(notes, page);
    return page.toString();
  }

  @Override
  public String markdownText() {
    String rows =
        jobs.stream()
            .map(
                job ->
                    MarkdownReport.row(
                        String.valueOf(job.plan().stage()),
                        markdown(name(job)),
                        code(job.plan().runsOn()),
                        String.join("; ", conditions(job, Escape::code))))
            .collect(joining("\n"));
    return Stream.of(
                "### " + markdown(title()),
                markdown(overview()),
                graph(),
                "| Stage | Job | Runs on | When |\n|---|---|---|---|\n" + rows,
                jobs.stream()
                    .map(PlanReport::workInMarkdown)
                    .filter(block -> !block.isEmpty())
                    .collect(joining("\n\n")),
                FileNotes.markdown(notes))
            .filter(block -> !block.isEmpty())
            .collect(joining("\n\n"))
        + "\n";
  }

  private static String workInMarkdown(PlannedJob job) {
    List<String> work = work(job, Escape::code);
    return work.isEmpty()
        ? ""
        : "#### " + markdown(name(job)) + "\n\n- " + String.join("\n- ", work);
  }

  /** What a dry run lists. */
  private static List<String> work(PlannedJob job, UnaryOperator<String> style) {
    JobEntry.Work work = job.plan().dryRun();
    List<String> lines = new ArrayList<>();
    if (work != null) {
      work.fetches()
          .forEach(
              each ->
                  lines.add(
                      "fetch "
                          + style.apply(each.uses())
                          + (each.commit() == null ? "" : " (cached: " + each.commit() + ")")));
      work.starts().forEach(each -> lines.add("start " + style.apply(each)));
      work.withoutContainers()
          .forEach(each -> lines.add("run on the host, without " + style.apply(each)));
      work.steps().forEach(each -> lines.add("step  " + style.apply(each)));
    }
    return lines;
  }

  private String title() {
    return workflow.name() == null
        ? workflow.file()
        : workflow.name() + " (" + workflow.file() + ")";
  }

  private String overview() {
    int stages = jobs.stream().mapToInt(job -> job.plan().stage()).max().orElse(0);
    return Wording.count(jobs.size(), "job")
        + " in "
        + Wording.count(stages, "stage")
        + (workflow.event() == null ? ", on any of its events" : ", on " + workflow.event());
  }

  private static String name(PlannedJob job) {
    return job.name().startsWith(job.id()) ? job.name() : job.id() + ": " + job.name();
  }

  private static List<String> conditions(PlannedJob job, UnaryOperator<String> style) {
    JobEntry.Planned plan = job.plan();
    List<String> conditions = new ArrayList<>();
    if (!job.needs().isEmpty()) {
      conditions.add("needs " + job.needs().stream().map(style).collect(joining(", ")));
    }
    String verdict = plan.runs() == null ? "unknown until run time" : plan.runs() ? "" : "skipped";
    if (plan.condition() != null) {
      conditions.add(
          "if " + style.apply(plan.condition()) + (verdict.isEmpty() ? "" : " (" + verdict + ")"));
    } else if (!verdict.isEmpty()) {
      conditions.add(
          plan.runs() == null ? "skipped if a job before it is" : "skipped with a job before it");
    }
    if (!plan.exact()) {
      conditions.add("its matrix is unknown until run time");
    }
    return conditions;
  }

  /**
   * One box for each job, whatever its legs. A valid id holds nothing that Mermaid would act on.
   */
  private String graph() {
    Map<String, List<PlannedJob>> legs =
        jobs.stream().collect(groupingBy(PlannedJob::id, LinkedHashMap::new, Collectors.toList()));
    List<String> ids = List.copyOf(legs.keySet());
    StringBuilder graph = new StringBuilder("```mermaid\nflowchart LR\n");
    legs.forEach(
        (id, own) ->
            graph.append(
                "  j%s[\"%s%s\"]\n"
                    .formatted(ids.indexOf(id), id, own.size() > 1 ? " ×" + own.size() : "")));
    legs.forEach(
        (id, own) -> {
          for (String need : own.get(0).needs()) {
            // A job that calls a workflow appears in the plan as that workflow's jobs.
            ids.stream()
                .filter(other -> other.equals(need) || other.startsWith(need + "/"))
                .forEach(
                    other ->
                        graph
                            .append("  j")
                            .append(ids.indexOf(other))
                            .append(" --> j")
                            .append(ids.indexOf(id))
                            .append('\n'));
          }
        });
    return graph + "```";
  }
}
