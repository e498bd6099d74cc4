package dev.runnerprobe.app.probe;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.RemoteSites;
import dev.runnerprobe.app.WorkflowFiles;
import dev.runnerprobe.engine.Engine;
import dev.runnerprobe.engine.LiveLog;
import dev.runnerprobe.engine.RunRequest;
import dev.runnerprobe.engine.RunResult;
import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.Transport;
import dev.runnerprobe.workflow.LegFilter;
import dev.runnerprobe.workflow.LoadedWorkflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reaches this machine through a probe workflow, in place of the probe script. The workflow's log
 * and summary are both read.
 */
final class LocalWorkflowTransport implements Transport {
  private static final String DISPATCH = "workflow_dispatch";
  private static final int LIMIT_MIB = 16;

  private final LoadedWorkflow workflow;
  private final Path file;
  private final Path tree;
  private final Duration timeout;
  private final @Nullable String artifact;
  private final CommandContext context;

  /** Throws {@link InputException} for a workflow that is missing or invalid. */
  LocalWorkflowTransport(String name, ProbeRequest request, CommandContext context) {
    WorkflowFiles files = new WorkflowFiles(context);
    file = files.named(name);
    LoadedWorkflow bare = files.load(file, null, Map.of(), null);
    if (!bare.plan().errors().isEmpty()) {
      throw new InputException(
          bare.plan().errors().stream().map(Object::toString).collect(joining("; ")));
    }
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> declared = bare.inputNames(DISPATCH);
    // A default such as h100 would have this machine judged by another's label.
    if (declared.contains("runner")) {
      inputs.put("runner", LocalTransport.TARGET);
    }
    if (declared.contains("canary") && !request.canary()) {
      inputs.put("canary", "false");
    }
    inputs.putAll(request.inputs());
    this.workflow =
        files.load(
            file, bare.workflow().triggers().containsKey(DISPATCH) ? DISPATCH : null, inputs, null);
    this.tree = files.rootOf(file);
    this.timeout = request.timeouts().total();
    this.artifact = request.artifact();
    this.context = context;
  }

  @Override
  public String describe() {
    return Escape.terminal("Would run on this machine: the workflow " + workflow.plan().file())
        + "\n";
  }

  @Override
  public List<Capture> run() throws InterruptedException {
    // One job at a time, or they would take one another for work on the GPU.
    RunRequest request =
        new RunRequest(
            List.of(),
            LegFilter.ALL,
            List.of(),
            Map.of(),
            Map.of(),
            Map.of(),
            null,
            1,
            true,
            RemoteSites.of(file, null, true, context),
            container -> null);
    Output output = new Output();
    List<Finding> findings = new ArrayList<>();
    try (Engine engine =
        new Engine(
            workflow,
            tree,
            request,
            context.environment(),
            context.clock().instant(),
            output,
            context.masks().longOnly(),
            false)) {
      RunResult result = engine.run(context.timeLimit().cap(timeout), context.files()::input);
      if (result.interrupted()) {
        throw new InterruptedException();
      }
      result.jobs().stream()
          .flatMap(job -> Stream.ofNullable(job.work()))
          .forEach(work -> output.addUnlessSeen(work.summary()));
      if (artifact != null) {
        read(engine.artifact(artifact), output, findings);
      }
      findings.addAll(failures(result));
    }
    String text = output.text();
    if (text.length() >= LIMIT_MIB << 20) {
      findings.add(
          FindingKind.OUTPUT_CUT.found(
              "The probe's output is too large, so only its start was read.",
              null,
              "Make the probe print less."));
    }
    if (text.isBlank() && findings.isEmpty()) {
      findings.add(
          FindingKind.JOB_FAILED.found(
              "The probe printed nothing.", null, "Have it write to its log or its step summary."));
    }
    Origin origin = Origin.of(LocalTransport.TARGET, TransportKind.LOCAL);
    return List.of(Capture.of(origin.at(context.clock().instant()), text, findings));
  }

  private List<Finding> failures(RunResult result) {
    if (result.stopped()) {
      return List.of(
          FindingKind.RUN_TIMEOUT.found(
              "The workflow did not end within " + Durations.format(timeout) + ".",
              null,
              "Raise --timeout."));
    }
    return result.jobs().stream()
        .filter(job -> job.failure() != null && !job.tolerated())
        .limit(1)
        .map(
            job ->
                FindingKind.JOB_FAILED.found(
                    "The probe job did not succeed, so its log may be cut short.",
                    job.heading().name() + ": " + job.conclusion().id(),
                    "See why with: runnerprobe workflow run " + workflow.plan().file()))
        .toList();
  }

  private void read(Path folder, Output output, List<Finding> findings) {
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(Files::isRegularFile)
          .sorted()
          .forEach(
              file ->
                  output.addUnlessSeen(
                      Decoding.read(file, folder.relativize(file).toString(), LIMIT_MIB)));
    } catch (IOException | InputException e) {
      String evidence = e instanceof InputException ? e.getMessage() : null;
      findings.add(
          FindingKind.ARTIFACT_MISSING.found(
              "The run left no artifact " + artifact + " that can be read.",
              evidence,
              "Check the name that the workflow uploads."));
    }
  }

  /** What the steps printed, without the engine's own words, which quote scripts. */
  private static final class Output implements LiveLog {
    private final StringBuilder text = new StringBuilder();

    @Override
    public synchronized void write(String job, List<String> lines) {
      for (String line : lines) {
        if (text.length() < LIMIT_MIB << 20) {
          text.append(line).append('\n');
        }
      }
    }

    @Override
    public void say(String job, String line) {}

    /** A probe often sends one text to both its log and its summary. */
    void addUnlessSeen(String more) {
      if (!Set.copyOf(text().lines().toList())
          .containsAll(more.lines().filter(line -> !line.isBlank()).toList())) {
        write("", more.lines().toList());
      }
    }

    synchronized String text() {
      return text.toString();
    }
  }
}
