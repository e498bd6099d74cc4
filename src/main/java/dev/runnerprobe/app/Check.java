package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.checks.CaseFiles;
import dev.runnerprobe.checks.CaseVerdict;
import dev.runnerprobe.checks.Cases;
import dev.runnerprobe.checks.CheckScript;
import dev.runnerprobe.checks.CheckTranscript;
import dev.runnerprobe.checks.TestCase;
import dev.runnerprobe.config.RepositoryRoot;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Errand;
import dev.runnerprobe.transport.LocalTransport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs a project's test cases on machines, and reports on both. */
public final class Check {
  private final Surroundings surroundings;
  private final Survey survey;
  private final Delivery delivery;
  private final Cases cases;
  private final Path root;

  /** Throws {@link InputException} for an invalid case, before anything runs. */
  public Check(
      CaseSelection selection,
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this.surroundings = surroundings;
    this.survey = new Survey(profiles, forge, surroundings);
    this.delivery = new Delivery(output, surroundings);
    Path here = surroundings.workingFolder();
    Cases all = CaseFiles.read(here, selection.paths(), this::warn);
    all.inOrder().forEach(each -> delivery.spare(Path.of(each.position().file())));
    this.cases = all.select(selection.suites(), selection.ids(), selection.tags());
    this.root =
        RepositoryRoot.find(here)
            .or(() -> RepositoryRoot.find(here.resolve(selection.paths().get(0))))
            .orElse(here);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    Mission mission = mission(targets);
    surroundings.err().println("Running " + mission.errand().what());
    List<Node> nodes = survey.gather(mission).stream().map(each -> node(each.get(0))).toList();
    return delivery.send(survey.judge().report(nodes), "check", survey::forge);
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) {
    for (TestCase each : cases.inOrder()) {
      each.warnings().forEach(this::warn);
      say("%s %s (%s, %s)".formatted(each.id(), each.name(), each.suite(), each.position().file()));
      each.steps().forEach(step -> say("  - " + step.name()));
    }
    survey.describe(mission(targets));
    delivery.describe();
  }

  private Mission mission(ProbeRequest targets) {
    Duration timeout =
        requireNonNullElse(targets.timeout(), ProbeRequest.USUAL_TIMEOUT.plus(cases.limit()));
    int count = cases.inOrder().size();
    return new Mission(
        new RunnerRequest(
            targets.runners(survey.settings()),
            1,
            ProbeWorkflow.CHECK_FILE_NAME,
            targets.ref(),
            Map.of("cases", CheckScript.keys(cases)),
            null,
            false,
            targets.queueTimeout(),
            timeout,
            cases),
        targets.namesNoTarget()
            ? List.of(new LocalTransport(root, surroundings.environment(), surroundings.progress()))
            : targets.transports(root, surroundings),
        new Errand(
            CheckWorkflow.script(cases, false),
            count + (count == 1 ? " test case" : " test cases"),
            targets.queueTimeout(),
            timeout,
            CheckScript.milestones(cases)));
  }

  private Node node(Capture capture) {
    CheckTranscript transcript = new CheckTranscript(capture.text());
    List<CaseVerdict> verdicts =
        cases.inOrder().stream().map(each -> CaseVerdict.of(each, transcript)).toList();
    Capture machine = capture.withText(transcript.machine());
    if (capture.outcome() == Capture.Outcome.ANSWERED) {
      machine =
          CheckResults.unfinished(verdicts, transcript.lacking())
              .map(machine::with)
              .orElse(machine);
    }
    return survey
        .judge()
        .nodes(List.of(machine))
        .get(0)
        .checked(verdicts.stream().map(CheckResults::of).toList());
  }

  private void say(String line) {
    surroundings.out().println(Escape.terminal(line));
  }

  private void warn(String message) {
    surroundings.err().println(Escape.terminal("Warning: " + message));
  }
}
