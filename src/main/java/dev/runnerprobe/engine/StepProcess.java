package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.NodePrograms;
import dev.runnerprobe.engine.actions.ResultsServer;
import dev.runnerprobe.engine.container.JobContainer;
import dev.runnerprobe.engine.container.JobContainers;
import dev.runnerprobe.engine.container.PathMap;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Workflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Runs the program of one step: a script, a JavaScript action or a Docker action. */
final class StepProcess {
  private final StepRun step;
  private final JobState job;
  private final StepState state;
  private final Path stem;

  /** The names of the step's files start with the stem. */
  StepProcess(StepRun step, StepState state, Path stem) {
    this.step = step;
    this.job = step.job();
    this.state = state;
    this.stem = stem;
  }

  StepOutcome script(Workflow.Step written) throws IOException, InterruptedException {
    StepSequence.Setting setting = step.setting();
    Contexts contexts = setting.contexts();
    String script = contexts.text(written.run());
    String shell = or(contexts.text(written.settings().shell()), setting.defaults().shell());
    String place =
        or(
            contexts.text(written.settings().workingDirectory()),
            setting.defaults().workingDirectory());
    JobContainer container = job.docker().container();
    Path folder = job.folders().workspace().resolve(place);
    if ((container == null || !place.startsWith("/")) && !Files.isDirectory(folder)) {
      throw new StepFault(
          "the working directory "
              + or(place, folder.toString())
              + " is not there; a job starts with an empty workspace, so check out or make it first");
    }
    Path file = job.folders().temp().resolve(stem.getFileName());
    boolean usersOwn = setting.origin() == null && setting.within().size() == 1;
    step.guard(
        () -> {
          new CommandFiles(stem).create();
          List<String> command =
              container == null
                  ? Shell.of(shell, job.path(job.run().inherited()), folder)
                      .command(script, file, PathMap.NONE)
                  : Shell.asWritten(shell).command(script, file, container.paths());
          check(runInJob(command, folder, step.variables(Map.of()), usersOwn), IOException::new);
        });
    return step.ended(state);
  }

  StepOutcome javaScript(int major, Path script, Map<String, String> inputs)
      throws IOException, InterruptedException {
    if (!Files.isRegularFile(script)) {
      throw new StepFault(
          "the action has no file " + script.getFileName() + "; use a version of it that is built");
    }
    JobContainer container = job.docker().container();
    step.guard(
        () -> {
          ResultsServer results = job.run().builtIns().results();
          Map<String, String> variables = step.variables(actionVariables(inputs));
          if (variables.values().stream().noneMatch(job::holdsSecret)) {
            variables.computeIfPresent(
                "GITHUB_SERVER_URL",
                (name, site) -> job.run().toolkitSite().forScript(script, site));
          }
          variables.putAll(results.variables());
          job.run().masks().addVariables(results.variables());
          variables.putAll(
              ResultsServer.proxyBypass(StepSequence.merged(job.run().inherited(), variables)));
          String node = job.run().nodes().atLeast(major);
          List<String> command =
              container == null
                  ? List.of(node, script.toString())
                  : List.of(
                      container.node(major, Path.of(node), NodePrograms::major),
                      "--require",
                      container
                          .paths()
                          .inContainer(
                              results
                                  .forwardFrom(job.folders().work().resolve("_results"))
                                  .toString()),
                      container.paths().inContainer(script.toString()));
          new CommandFiles(stem).create();
          check(runInJob(command, job.folders().workspace(), variables, false), ActionExit::new);
        });
    return step.ended(state);
  }

  /**
   * @param fallbacks variables for which the step has no value of its own
   */
  StepOutcome docker(
      String image,
      String entrypoint,
      List<String> arguments,
      Map<String, String> inputs,
      Map<String, String> fallbacks)
      throws IOException, InterruptedException {
    Map<String, String> variables = step.variables(actionVariables(inputs));
    fallbacks.forEach(variables::putIfAbsent);
    variables.forEach(StepProcess::checkVariable);
    new CommandFiles(stem).create();
    JobContainers.ActionContainer container =
        job.docker().containers().forAction(image, entrypoint, arguments, variables);
    try {
      step.guard(
          () -> {
            int exitCode = run(container.program(), variables, container.paths());
            container.ended().run();
            check(exitCode, ActionExit::new);
          });
    } finally {
      container.abandoned().run();
    }
    return step.ended(state);
  }

  private Map<String, String> actionVariables(Map<String, String> inputs) {
    Map<String, String> variables = new LinkedHashMap<>();
    state.saved().forEach((key, value) -> variables.put("STATE_" + key, value));
    inputs.forEach(
        (key, value) ->
            variables.put("INPUT_" + key.replace(' ', '_').toUpperCase(Locale.ROOT), value));
    return variables;
  }

  /** In the job's container where it has one, else on this machine. */
  private int runInJob(
      List<String> command, Path folder, Map<String, String> variables, boolean usersOwn)
      throws IOException, InterruptedException {
    variables.forEach(StepProcess::checkVariable);
    JobContainer container = job.docker().container();
    if (container == null) {
      Map<String, String> environment = job.environment(variables, usersOwn);
      return run(new Subprocess(command, folder, environment), environment, PathMap.NONE);
    }
    return run(
        container.exec(command, folder, variables, job.addedToPath()),
        variables,
        container.paths());
  }

  private int run(Subprocess program, Map<String, String> variables, PathMap paths)
      throws IOException, InterruptedException {
    OutputLines lines = new OutputLines(job.log(), new StepCommands(job, state, variables, paths));
    try {
      return job.processes().run(program, lines);
    } catch (IOException e) {
      checkRoom(e, variables);
      throw e;
    } finally {
      lines.finish();
      new CommandFiles(stem).collect(job, state);
    }
  }

  private static void check(int exitCode, Function<String, IOException> failure)
      throws IOException {
    if (exitCode != 0) {
      throw failure.apply("Process completed with exit code " + exitCode + ".");
    }
  }

  private static String or(String own, String otherwise) {
    return own.isEmpty() ? otherwise : own;
  }

  private static void checkVariable(String variable, String value) {
    if (variable.indexOf('=') >= 0 || variable.indexOf(0) >= 0 || value.indexOf(0) >= 0) {
      throw new StepFault(
          "no program can be given the variable \""
              + variable
              + "\": its name holds = or NUL, or its value NUL");
    }
  }

  /** The system's limit depends on its page size, so only its refusal tells. */
  private static void checkRoom(IOException notStarted, Map<String, String> environment) {
    if (String.valueOf(notStarted.getMessage()).contains("Argument list too long")) {
      Map.Entry<String, String> largest =
          Collections.max(
              environment.entrySet(), Comparator.comparingInt(each -> each.getValue().length()));
      throw new StepFault(
          "the step's environment is too large for a program to start: "
              + largest.getKey()
              + " has "
              + largest.getValue().length()
              + " characters; pass large values in a file");
    }
  }
}
