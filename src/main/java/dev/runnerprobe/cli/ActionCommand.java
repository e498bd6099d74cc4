package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.action.ActionStep;
import dev.runnerprobe.text.InputException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "action",
    hidden = true,
    description = "Run the command that a workflow step's INPUT_* variables describe.")
final class ActionCommand implements Callable<Integer> {
  private final CommandContext context;

  @Option(names = "--on-host", description = "This is the job's own machine, not our container.")
  private boolean onHost;

  ActionCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    ActionInputs inputs = new ActionInputs(context.environment());
    ActionStep step = new ActionStep(context, onHost, inputs.get("token"), inputs.takeAppKey());
    CommandContext inside = step.inside();
    CommandLine commands = Cli.commands(inside);
    int exitCode;
    try {
      inputs.resolveComment(() -> Optional.ofNullable(step.triggeringIssue(inputs.forgeOptions())));
      exitCode = Cli.execute(commands, inside, inputs.arguments(commands).toArray(String[]::new));
    } catch (InputException e) {
      inside.printError(e);
      exitCode = ExitCode.BAD_INPUT;
    }
    return exitCode == ExitCode.INTERRUPTED
        ? exitCode
        : step.finish(exitCode, inputs.get("save"), inputs.get("config"));
  }
}
