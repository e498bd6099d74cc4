package dev.runnerprobe.app.probe;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.Forge;
import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes targets and judges what comes back. */
final class Prober {
  private final MachineReports reports;
  private final ForgeOptions forgeOptions;
  private final CommandContext context;
  private final Sleeper sleeper;
  private @Nullable Forge connected;

  Prober(ProfileOptions profiles, ForgeOptions forge, CommandContext context) {
    this(profiles, forge, context, Sleeper.REAL);
  }

  Prober(ProfileOptions profiles, ForgeOptions forge, CommandContext context, Sleeper sleeper) {
    this.reports = new MachineReports(profiles, context);
    this.forgeOptions = forge;
    this.context = context;
    this.sleeper = sleeper;
  }

  Settings settings() {
    return reports.settings();
  }

  MachineReports reports() {
    return reports;
  }

  /** Probes each label {@code samples} times. */
  Result.Machines run(ProbeRequest targets, int samples) throws InterruptedException {
    return reports.report(
        collect(probe(targets, samples)).stream()
            .map(reports::nodes)
            .flatMap(List::stream)
            .toList());
  }

  /** Prints what {@link #run} would do. */
  void describe(ProbeRequest targets, int samples) {
    describe(probe(targets, samples));
  }

  void describe(Mission mission) {
    if (!mission.runners().targets().isEmpty()) {
      context.out().print(forge().runners().describe(mission.runners()));
    }
    mission.transports().forEach(each -> context.out().print(each.describe(mission.script())));
  }

  /** Each target's captures. One kind of target goes at a time, since two may name one machine. */
  List<List<Capture>> collect(Mission mission) throws InterruptedException {
    mission.transports().forEach(each -> each.verify(mission.script()));
    List<List<Capture>> captures = new ArrayList<>();
    if (!mission.runners().targets().isEmpty()) {
      captures.addAll(
          forge().runners().probe(mission.runners()).stream()
              .collect(groupingBy(Capture::target, LinkedHashMap::new, toList()))
              .values());
    }
    for (Transport transport : mission.transports()) {
      transport.run(mission.script()).forEach(capture -> captures.add(List.of(capture)));
    }
    return captures;
  }

  private Mission probe(ProbeRequest targets, int samples) {
    List<Transport> transports =
        new ArrayList<>(targets.transports(context.workingFolder(), context));
    String workflow = targets.workflow();
    if (workflow != null) {
      if (!targets.hosts().isEmpty() || targets.kube() != null) {
        context.err().println("Note: --workflow does not apply to ssh hosts or Kubernetes nodes.");
      }
      transports.replaceAll(
          each ->
              each instanceof LocalTransport
                  ? new LocalWorkflowTransport(workflow, targets, context)
                  : each);
    }
    return new Mission(
        targets.runnerRequest(settings(), samples), transports, targets.probe(context));
  }

  /** Found only when it is first needed, so that a local probe needs no repository. */
  Forge forge() {
    if (connected == null) {
      connected = Forge.connect(forgeOptions, context, sleeper);
    }
    return connected;
  }
}
