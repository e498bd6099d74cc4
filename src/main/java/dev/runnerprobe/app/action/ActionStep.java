package dev.runnerprobe.app.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.CommandListener;
import dev.runnerprobe.app.ConfiguredTargets;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.OutputOptions;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.file.WorkspaceOwner;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.github.Server;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.publish.Annotation;
import dev.runnerprobe.publish.Annotation.Level;
import dev.runnerprobe.publish.StepOutputs;
import dev.runnerprobe.publish.StepSummary;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of the action: it listens to its command, and passes the results to the runner. */
public final class ActionStep implements CommandListener {
  private static final String FORK =
      "This run is for a pull request from a fork, so its token is read-only: it can neither"
          + " comment nor dispatch a probe. Use a /probe comment, or run this after the merge.";
  private static final String IN_CONTAINER =
      "local probes the action's own container, which cannot see the host's GPUs. Use the action"
          + " in the folder local instead.";
  private static final String UNKNOWN_GPUS =
      "Which GPUs are free is unknown: their use could not be read, or the job's visible devices"
          + " cannot be matched to their indexes.";

  private final CommandContext context;
  private final boolean onHost;
  private final @Nullable String token;
  private final @Nullable String appKey;
  private final List<Annotation> stepAnnotations = new ArrayList<>();
  private @Nullable Result report;
  private final Instant start = Instant.now();
  private boolean denied;
  private boolean ranSteps;
  private int leastCode = ExitCode.OK;

  /** {@code onHost} says that this is the job's own machine, and not the action's container. */
  public ActionStep(
      CommandContext context, boolean onHost, @Nullable String token, @Nullable String appKey) {
    this.context = context;
    this.onHost = onHost;
    this.token = token;
    this.appKey = appKey;
  }

  /** What the step's command is to run in. */
  public CommandContext inside() {
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.keySet().removeIf(name -> name.matches("(?i)INPUT_(TOKEN|APP[-_]KEY)"));
    if (context.variable("GITHUB_API_URL") == null) {
      environment.put("GITHUB_API_URL", Server.ofHost("github.com").toString());
    }
    return context.forStep(this, environment);
  }

  /**
   * The issue or pull request that started the workflow; null, with a notice, where none did.
   *
   * @param options the step's repository and App
   */
  public @Nullable Integer triggeringIssue(ForgeOptions options) {
    String repository = options.repo();
    if (repository != null && !repository.equalsIgnoreCase(context.variable("GITHUB_REPOSITORY"))) {
      throw new InputException(
          "comment: true means an issue of this workflow's repository, but repo is "
              + repository
              + "; give comment a number");
    }
    Trigger trigger = Trigger.of(context);
    Integer number = trigger.number();
    if (number == null && trigger.head() != null) {
      return pullRequest(trigger.head(), options);
    }
    if (number == null) {
      annotate(Level.NOTICE, "No issue or pull request started this run, so there is no comment.");
    }
    return number;
  }

  private @Nullable Integer pullRequest(Trigger.Head head, ForgeOptions options) {
    try {
      Optional<Integer> found =
          inside()
              .withOptions(ProfileOptions.NONE, OutputOptions.NONE, options)
              .forge()
              .ask(
                  "find the run's pull request",
                  client ->
                      Optional.ofNullable(
                          new RunHistory(client)
                              .pullRequest(head.owner(), head.branch(), head.commit())));
      if (found.isEmpty()) {
        annotate(
            Level.NOTICE,
            "No open pull request is at that run's commit now, so there is no comment.");
      }
      return found.orElse(null);
    } catch (NoAnswerException e) {
      inside().printError(e);
      leastCode = ExitCode.NO_ANSWER;
      return null;
    }
  }

  @Override
  public boolean isActionContainer() {
    return !onHost;
  }

  @Override
  public @Nullable String token() {
    return token;
  }

  @Override
  public @Nullable String appKey() {
    return appKey;
  }

  @Override
  public void reported(Result found) {
    report = found;
    ranSteps =
        found.nodes().stream()
            .anyMatch(node -> node.checks() != null && node.isFrom(TransportKind.LOCAL));
    denied |=
        found.nodes().stream()
            .flatMap(node -> node.findings().stream())
            .anyMatch(note -> note.id().equals(FindingKind.PERMISSION_DENIED.id()));
  }

  @Override
  public void created(Path path) {
    if (!onHost) {
      new WorkspaceOwner(context.workingFolder()).take(path);
    }
  }

  @Override
  public void failed(Exception failure) {
    annotate(Level.ERROR, String.valueOf(failure.getMessage()));
    denied |= failure.getCause() instanceof ForgeException refusal && refusal.status() == 403;
  }

  /**
   * Writes the outputs, the summary and the annotations, and returns the step's exit code.
   *
   * @param saved where the command was told to save its report
   * @param config the settings that it was told to use
   */
  public int finish(int exitCode, @Nullable String saved, @Nullable String config) {
    if (ranSteps && !onHost) {
      new WorkspaceOwner(context.workingFolder()).takeAllSince(start);
    }
    if (denied) {
      attempt(this::explainFork);
    }
    Result found = report;
    if (found != null) {
      Map<String, String> outputs = new LinkedHashMap<>();
      attempt(() -> outputs.putAll(StepOutputs.of(found, runsOn(found, config))));
      attempt(() -> outputs.put("report", reportFile().holding(found, saved)));
      found.nodes().stream()
          .filter(node -> node.isFrom(TransportKind.LOCAL) && !(found instanceof Result.FleetFit))
          .forEach(node -> addFreeGpus(node, outputs));
      append("GITHUB_OUTPUT", StepOutputs.file(outputs));
    }
    append("GITHUB_STEP_SUMMARY", StepSummary.of(stepAnnotations, found));
    List<Annotation> all = new ArrayList<>(stepAnnotations);
    if (found != null) {
      all.addAll(Annotation.of(found));
    }
    Annotation.commands(all).forEach(line -> context.out().printMasked(line + "\n"));
    return Math.max(exitCode, leastCode);
  }

  private Function<String, StepOutputs.RunsOn> runsOn(Result found, @Nullable String config) {
    if (found.nodes().isEmpty()) {
      return name -> new StepOutputs.RunsOn(List.of(name), null);
    }
    Settings settings =
        SettingsFile.load(context.workingFolder(), config == null ? null : Path.of(config), null);
    return name -> {
      Target target = ConfiguredTargets.named(name, settings);
      return new StepOutputs.RunsOn(
          Stream.of(target.joinedLabels().split(","))
              .map(String::strip)
              .filter(label -> !label.isEmpty())
              .toList(),
          target.group());
    };
  }

  private void explainFork() {
    if (Trigger.of(context).fork()) {
      stepAnnotations.add(0, Annotation.ofStep(Level.ERROR, FORK));
    }
  }

  private ReportFile reportFile() {
    Path workspace = context.workingFolder();
    String temporary = context.variable("RUNNER_TEMP");
    return new ReportFile(
        inside(), onHost && temporary != null ? workspace.resolve(temporary) : workspace, onHost);
  }

  private void addFreeGpus(MachineEntry node, Map<String, String> outputs) {
    if (!onHost) {
      annotate(Level.WARNING, IN_CONTAINER);
      return;
    }
    List<Integer> free = FreeGpus.of(node.facts(), context.environment());
    if (free == null) {
      annotate(Level.NOTICE, UNKNOWN_GPUS);
      return;
    }
    outputs.put("free-gpus", free.stream().map(String::valueOf).collect(joining(",")));
    outputs.put("free-gpu-count", String.valueOf(free.size()));
  }

  private void append(String variable, String text) {
    String file = context.variable(variable);
    if (file == null || text.isEmpty()) {
      return;
    }
    try {
      Files.write(
          context.workingFolder().resolve(file),
          text.getBytes(UTF_8),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      failedOnInput(InputException.cannot("write", variable + " (" + file + ")", e));
    }
  }

  private void attempt(Runnable part) {
    try {
      part.run();
    } catch (InputException e) {
      failedOnInput(e);
    }
  }

  private void failedOnInput(InputException failure) {
    failed(failure);
    leastCode = Math.max(leastCode, ExitCode.BAD_INPUT);
  }

  private void annotate(Level level, String message) {
    stepAnnotations.add(Annotation.ofStep(level, context.masks().apply(message)));
  }
}
