package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.code;
import static dev.runnerprobe.text.Escape.markdown;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Page.Style;
import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.Report;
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
  private final List<JobEntry> jobs;
  private final List<FileNote> notes;

  PlanReport(Report report) {
    this.workflow = requireNonNull(report.workflow());
    this.jobs = requireNonNull(report.jobs());
    this.notes = report.fileNotes();
  }

  @Override
  public String text(Screen screen) {
    Page page = new Page(screen);
    page.line(title() + " · " + overview(), Style.BOLD);
    Function<JobEntry, String> name = Page.column(jobs, PlanReport::name);
    int stage = 0;
    for (JobEntry job : jobs) {
      if (plan(job).stage() != stage) {
        stage = plan(job).stage();
        page.gap();
        page.line("Stage " + stage, Style.BOLD);
      }
      Boolean runs = plan(job).runs();
      String lead = runs == null ? "  ? " : runs ? "  ✓ " : "  - ";
      page.line(
          lead + name.apply(job),
          runs == null ? Style.DOUBTFUL : runs ? Style.GOOD : Style.DIM,
          plan(job).runsOn(),
          Style.PLAIN);
      conditions(job, value -> value)
          .forEach(condition -> page.line("      ", Style.PLAIN, condition, Style.DIM));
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
                        String.valueOf(plan(job).stage()),
                        markdown(name(job)),
                        code(plan(job).runsOn()),
                        String.join("; ", conditions(job, Escape::code))))
            .collect(joining("\n"));
    return Stream.of(
                "### " + markdown(title()),
                markdown(overview()),
                graph(),
                "| Stage | Job | Runs on | When |\n|---|---|---|---|\n" + rows,
                FileNotes.markdown(notes))
            .filter(block -> !block.isEmpty())
            .collect(joining("\n\n"))
        + "\n";
  }

  private String title() {
    return workflow.name() == null
        ? workflow.file()
        : workflow.name() + " (" + workflow.file() + ")";
  }

  private String overview() {
    int stages = jobs.stream().mapToInt(job -> plan(job).stage()).max().orElse(0);
    return Wording.count(jobs.size(), "job")
        + " in "
        + Wording.count(stages, "stage")
        + (workflow.event() == null ? ", on any of its events" : ", on " + workflow.event());
  }

  private static String name(JobEntry job) {
    return job.name().startsWith(job.id()) ? job.name() : job.id() + ": " + job.name();
  }

  private static List<String> conditions(JobEntry job, UnaryOperator<String> style) {
    JobEntry.Planned plan = plan(job);
    List<String> conditions = new ArrayList<>();
    if (!needs(job).isEmpty()) {
      conditions.add("needs " + needs(job).stream().map(style).collect(joining(", ")));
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
    Map<String, List<JobEntry>> legs =
        jobs.stream().collect(groupingBy(JobEntry::id, LinkedHashMap::new, Collectors.toList()));
    List<String> ids = List.copyOf(legs.keySet());
    StringBuilder graph = new StringBuilder("```mermaid\nflowchart LR\n");
    legs.forEach(
        (id, own) ->
            graph.append(
                "  j%s[\"%s%s\"]\n"
                    .formatted(ids.indexOf(id), id, own.size() > 1 ? " ×" + own.size() : "")));
    legs.forEach(
        (id, own) -> {
          for (String need : needs(own.get(0))) {
            // A job that calls a workflow stands in the plan as that workflow's jobs.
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

  private static List<String> needs(JobEntry job) {
    return requireNonNullElse(job.needs(), List.of());
  }

  private static JobEntry.Planned plan(JobEntry job) {
    return requireNonNull(job.plan());
  }
}
