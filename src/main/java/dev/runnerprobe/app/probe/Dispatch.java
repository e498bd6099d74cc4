package dev.runnerprobe.app.probe;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.report.FleetState;
import java.io.PrintStream;

/** Probes machines and reports on them. */
public final class Dispatch {
  private final Prober prober;
  private final ReportSender sender;
  private final PrintStream out;

  public Dispatch(CommandContext context) {
    this.prober = new Prober(context);
    this.sender = context.sender();
    this.out = context.out();
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    return run(targets, "dispatch");
  }

  /** The command's name chooses the comment to keep up to date. */
  public int run(ProbeRequest targets, String command) throws InterruptedException {
    return sender.send(prober.reports().report(prober.run(targets, 1), FleetState.EMPTY), command);
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) throws InterruptedException {
    prober.describe(targets, 1);
    sender.describe(out);
  }
}
