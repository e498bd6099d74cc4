package dev.runnerprobe.app.report;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.Forge;
import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.Inventories;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.OutputOptions;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.RunAddress;
import dev.runnerprobe.audit.Inventory;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.github.RunJob;
import dev.runnerprobe.report.RanJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.RunInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says why a run is red. */
public final class DiagnoseRun {
  private final Settings settings;
  private final OutputOptions output;
  private final ReportSender sender;
  private final ForgeOptions options;
  private final CommandContext context;

  public DiagnoseRun(
      ProfileOptions profiles, OutputOptions output, ForgeOptions options, CommandContext context) {
    this.settings = profiles.settings(context);
    this.output = output;
    this.sender = new ReportSender(output, context);
    this.options = options;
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
    Forge forge = Forge.connect(address, options, context);
    RunHistory.Attempt attempt =
        forge.ask("read the run", client -> address.read(new RunHistory(client)));
    Result.RemoteRun report =
        forge.ask("read the run's logs", client -> report(client, attempt, inventory));
    // Each workflow keeps a comment of its own.
    String command = "report " + workflowFile(attempt.run());

    Integer number = output.comment();
    if (quietPass
        && !report.hasFailed()
        && number != null
        && !forge.hasComment(number, sender.commentKey(report, command))) {
      OutputOptions silent =
          new OutputOptions(
              output.format(), output.output(), output.save(), null, null, output.failOn());
      return new ReportSender(silent, context).send(report, command, () -> forge);
    }
    return sender.send(report, command, () -> forge);
  }

  /** Gitea adds the ref to the path. */
  private static String workflowFile(Run run) {
    return run.path().replaceFirst("@.*", "");
  }

  private Result.RemoteRun report(
      Client client, RunHistory.Attempt attempt, @Nullable Inventory inventory)
      throws InterruptedException {
    RemoteJobEntries reader =
        new RemoteJobEntries(client, settings.causes(), inventory, context.masks());
    List<RanJob> jobs = new ArrayList<>();
    for (RunJob job : attempt.jobs()) {
      jobs.add(reader.entry(job));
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
            attempt.workflow().isEmpty() ? workflowFile(run) : attempt.workflow(),
            attempt.number() == 0 ? null : attempt.number(),
            attempt.commit().isEmpty() ? null : attempt.commit(),
            run.url(),
            run.status(),
            run.conclusion().isEmpty() ? null : run.conclusion(),
            lastFailure == null);
    return new Result.RemoteRun(context.clock().instant(), info, jobs);
  }
}
