package dev.runnerprobe.app;

import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes machines and reports on them. */
public final class Dispatch {
  private final Judge judge;
  private final Delivery delivery;
  private final OutputOptions output;
  private final ForgeOptions forgeOptions;
  private final Surroundings surroundings;
  private @Nullable Forge connected;

  public Dispatch(
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this.judge = new Judge(profiles, surroundings);
    this.delivery = new Delivery(output, surroundings);
    this.output = output;
    this.forgeOptions = forge;
    this.surroundings = surroundings;
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    List<Capture> captures = new ArrayList<>();
    if (!targets.labels().isEmpty()) {
      captures.addAll(forge().probe(targets.runnerRequest(judge.settings())));
    }
    if (targets.local()) {
      captures.add(
          LocalTransport.probe(
              targets.canary(),
              targets.timeout(),
              surroundings.workingFolder(),
              surroundings.environment()));
    }
    return delivery.send(
        judge.report(captures.stream().map(judge::node).toList()), "dispatch", this::forge);
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) {
    PrintStream out = surroundings.out();
    if (!targets.labels().isEmpty()) {
      out.print(forge().describe(targets.runnerRequest(judge.settings())));
    }
    if (targets.local()) {
      out.println(
          "Would run the probe on this machine, "
              + (targets.canary() ? "with" : "without")
              + " the canary");
    }
    if (output.comment() != null) {
      out.println("Would comment on #" + output.comment());
    }
  }

  private Forge forge() {
    if (connected == null) {
      connected = Forge.connect(forgeOptions, surroundings);
    }
    return connected;
  }
}
