package dev.runnerprobe.app.report;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.Forge;
import dev.runnerprobe.app.Inventories;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.RunAddress;
import dev.runnerprobe.audit.Inventory;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.report.RanJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.RunInfo;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says why a run is red. */
public final class DiagnoseRun {
  private final Settings settings;

  private final ReportSender sender;

  private final CommandContext context;

  public DiagnoseRun(CommandContext context) {
    this.settings = context.settings();
    this.sender = context.sender();
    this.context = context;
  }

  /**
   * Returns the exit code.
   *
   * @param quietPass whether a run with no failed job only updates a comment that is there
   */
  public int run(String run, @Nullable Path inventoryFile, boolean quietPass)
      throws InterruptedException {
    RunAddress address = RunAddress.parse(run);
    Inventory inventory =
        inventoryFile == null ? null : Inventories.read(inventoryFile, settings, context);
    Forge forge = context.forgeOf(address);
    RunHistory.Attempt attempt =
        forge.ask("read the run", client -> address.read(new RunHistory(client)));
    Result.RemoteRun report = report(attempt, inventory);
    // Each workflow keeps a comment of its own.
    String command = "report " + attempt.run().workflowFile();

    Integer number = context.outputOptions().comment();
    if (quietPass
        && !report.hasFailed()
        && number != null
        && !forge.hasComment(number, sender.commentKey(report, command))) {
      return sender.write(sender.mask(report));
    }
    return sender.send(report, command);
  }

  /** Gives each failed job its cause. Throws {@link NoAnswerException} where the forge fails. */
  public Result.RemoteRun report(RunHistory.Attempt attempt, @Nullable Inventory inventory) {
    return context.forge().ask("read the run's logs", client -> report(client, attempt, inventory));
  }

  private Result.RemoteRun report(
      Client client, RunHistory.Attempt attempt, @Nullable Inventory inventory)
      throws InterruptedException {
    RemoteJobEntries reader =
        new RemoteJobEntries(client, settings.causes(), inventory, context.masks());
    Runnable done =
        context.progress().during("reading the logs of the failed jobs, and of their other runs");
    List<RanJob> jobs;
    try {
      jobs = reader.entries(attempt);
    } finally {
      done.run();
    }
    ForgeException lastFailure = reader.lastFailure();
    if (lastFailure != null) {
      context.printError(
          new NoAnswerException(
              "the report is not complete: " + lastFailure.explanation(), lastFailure));
    }
    Run run = attempt.run();
    RunInfo info =
        new RunInfo(
            String.valueOf(run.id()),
            client.repository().toString(),
            attempt.workflow().isEmpty() ? run.workflowFile() : attempt.workflow(),
            attempt.number() == 0 ? null : attempt.number(),
            attempt.commit().isEmpty() ? null : attempt.commit(),
            run.url(),
            run.status(),
            run.conclusion().isEmpty() ? null : run.conclusion(),
            lastFailure == null);
    return new Result.RemoteRun(context.clock().instant(), info, jobs);
  }
}
