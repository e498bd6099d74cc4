package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.app.CheckWorkflow;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.checks.CaseFiles;
import dev.runnerprobe.checks.CaseVerdict;
import dev.runnerprobe.checks.Cases;
import dev.runnerprobe.checks.CheckScript;
import dev.runnerprobe.checks.CheckTranscript;
import dev.runnerprobe.checks.TestCase;
import dev.runnerprobe.config.RepositoryRoot;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.report.CheckResult;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.OutputBuffers;
import dev.runnerprobe.transport.RemoteScript;
import dev.runnerprobe.transport.Timeouts;
import dev.runnerprobe.transport.Transport;
import dev.runnerprobe.transport.actions.RunnerRequest;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a project's test cases on machines, and reports on both. */
public final class Check {
  private final CommandContext context;
  private final Prober prober;
  private final ReportSender sender;
  private final Cases cases;
  private final Path root;

  /** Throws {@link InputException} for an invalid case, before anything runs. */
  public Check(CaseSelection selection, CommandContext context) {

    this.context = context;
    this.prober = new Prober(context);
    this.sender = context.sender();
    Path here = context.workingFolder();
    Cases all = CaseFiles.read(here, selection.paths(), this::warn);
    all.inOrder().forEach(each -> context.files().input(Path.of(each.position().file())));
    this.cases = all.select(selection.suites(), selection.ids(), selection.tags());
    this.root =
        RepositoryRoot.find(here)
            .or(() -> RepositoryRoot.find(here.resolve(selection.paths().get(0))))
            .orElse(here);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    Path temporary =
        Optional.ofNullable(context.variable("TMPDIR"))
            .map(Path::of)
            .filter(Files::isWritable)
            .orElse(Path.of(System.getProperty("java.io.tmpdir")));
    List<MachineEntry> nodes = new ArrayList<>();
    try (OutputBuffers buffers = new OutputBuffers(temporary)) {
      List<Transport> transports = transports(targets, buffers);
      context.err().println("Running " + count());
      for (List<Capture> samples : prober.collect(transports)) {
        nodes.addAll(nodes(samples, buffers));
      }
    } catch (IOException e) {
      throw InputException.cannot("keep the steps' output in", temporary, e);
    }
    return sender.send(prober.reports().report(nodes), "check");
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) throws InterruptedException {
    for (TestCase each : cases.inOrder()) {
      each.warnings().forEach(this::warn);
      say("%s %s (%s, %s)".formatted(each.id(), each.name(), each.suite(), each.position().file()));
      each.steps().forEach(step -> say("  - " + step.name()));
    }
    prober.describe(transports(targets, OutputBuffers.NONE));
    sender.describe(context.out());
  }

  private String count() {
    int count = cases.inOrder().size();
    return count + (count == 1 ? " test case" : " test cases");
  }

  private List<Transport> transports(ProbeRequest targets, OutputBuffers buffers) {
    Timeouts timeouts = targets.timeouts().extendedBy(cases.limit());
    RemoteScript script =
        new RemoteScript(
            CheckWorkflow.script(cases, false),
            count(),
            timeouts,
            context.timeLimit(),
            CheckScript.markers(cases),
            buffers,
            context.clock());
    if (targets.namesNoTarget()) {
      return List.of(new LocalTransport(script, root, context.environment(), context.progress()));
    }
    RunnerRequest runners =
        new RunnerRequest(
            targets.runners(context.settings()),
            1,
            targets.everyRunner(),
            ProbeWorkflow.CHECK_FILE_NAME,
            targets.ref(),
            Map.of("cases", CheckScript.keys(cases)),
            false,
            null,
            false,
            timeouts,
            (source, ref) -> CheckWorkflow.staleness(cases, source, ref));
    return targets.transports(List.of(runners), script, root, context);
  }

  /** Where a runner ran the cases twice, its first run counts. */
  private List<MachineEntry> nodes(List<Capture> captures, OutputBuffers buffers)
      throws IOException {
    List<Capture> machines = new ArrayList<>();
    Map<String, List<CheckResult>> results = new HashMap<>();
    for (Capture capture :
        captures.stream()
            .sorted(Comparator.comparing(each -> !(each instanceof Capture.Answered)))
            .toList()) {
      String runner = String.valueOf(capture.origin().runnerName());
      if (!results.containsKey(runner)) {
        Checked checked = read(capture, buffers);
        machines.add(checked.machine);
        results.put(runner, checked.results);
      }
    }
    return prober.reports().nodes(machines).stream()
        .map(node -> node.checked(requireNonNull(results.get(String.valueOf(node.runnerName())))))
        .toList();
  }

  /** A capture, parted into what it says of the machine and of the cases. */
  private record Checked(Capture machine, List<CheckResult> results) {}

  private Checked read(Capture capture, OutputBuffers buffers) throws IOException {
    CheckTranscript transcript =
        new CheckTranscript(
            () ->
                capture instanceof Capture.Answered answer
                    ? buffers.open(answer)
                    : Reader.nullReader(),
            cases.inOrder(),
            context.masks(),
            context.timeLimit());
    List<CaseVerdict> verdicts = cases.inOrder().stream().map(transcript::verdict).toList();
    Capture machine = capture;
    if (capture instanceof Capture.Answered answer) {
      machine = answer.withText(transcript.machine());
      if (transcript.ranUnmasked()) {
        machine = machine.with(CheckWorkflow.UNMASKED);
      }
      machine =
          CheckResults.unfinished(verdicts, transcript.lacking())
              .map(machine::with)
              .orElse(machine);
    }
    return new Checked(machine, verdicts.stream().map(CheckResults::of).toList());
  }

  private void say(String line) {
    context.out().println(Escape.terminal(line));
  }

  private void warn(String message) {
    context.err().println(Escape.terminal("Warning: " + message));
  }
}
