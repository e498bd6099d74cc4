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
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Errand;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.Spools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    all.inOrder().forEach(each -> surroundings.files().input(Path.of(each.position().file())));
    this.cases = all.select(selection.suites(), selection.ids(), selection.tags());
    this.root =
        RepositoryRoot.find(here)
            .or(() -> RepositoryRoot.find(here.resolve(selection.paths().get(0))))
            .orElse(here);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    Path temporary =
        Optional.ofNullable(surroundings.variable("TMPDIR"))
            .map(Path::of)
            .filter(Files::isWritable)
            .orElse(Path.of(System.getProperty("java.io.tmpdir")));
    List<Node> nodes = new ArrayList<>();
    try (Spools spools = new Spools(temporary)) {
      Mission mission = mission(targets, spools);
      surroundings.err().println("Running " + mission.errand().what());
      for (List<Capture> samples : survey.gather(mission)) {
        nodes.add(node(samples.get(0), spools));
      }
    } catch (IOException e) {
      throw InputException.cannot("keep the steps' output in", temporary, e);
    }
    return delivery.send(survey.judge().report(nodes), "check", survey::forge);
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) {
    for (TestCase each : cases.inOrder()) {
      each.warnings().forEach(this::warn);
      say("%s %s (%s, %s)".formatted(each.id(), each.name(), each.suite(), each.position().file()));
      each.steps().forEach(step -> say("  - " + step.name()));
    }
    survey.describe(mission(targets, Spools.NONE));
    delivery.describe();
  }

  private Mission mission(ProbeRequest targets, Spools spools) {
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
            surroundings.timeLimit(),
            CheckScript.milestones(cases),
            spools,
            surroundings.clock()));
  }

  private Node node(Capture capture, Spools spools) throws IOException {
    CheckTranscript transcript =
        new CheckTranscript(
            () -> spools.open(capture),
            cases.inOrder(),
            surroundings.masks(),
            surroundings.timeLimit());
    List<CaseVerdict> verdicts = cases.inOrder().stream().map(transcript::verdict).toList();
    Capture machine = capture.withText(transcript.machine());
    if (transcript.ranUnmasked()) {
      machine = machine.with(CheckWorkflow.UNMASKED);
    }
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
