package dev.runnerprobe.app;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes targets and judges what comes back. */
final class Survey {
  private final Judge judge;
  private final ForgeOptions forgeOptions;
  private final Surroundings surroundings;
  private final Sleeper sleeper;
  private @Nullable Forge connected;

  Survey(ProfileOptions profiles, ForgeOptions forge, Surroundings surroundings) {
    this(
        profiles,
        forge,
        surroundings,
        new Rehearsal(new Timing(surroundings.clock(), Sleeper.REAL)));
  }

  Survey(ProfileOptions profiles, ForgeOptions forge, Surroundings surroundings, Sleeper sleeper) {
    this.judge = new Judge(profiles, surroundings);
    this.forgeOptions = forge;
    this.surroundings = surroundings;
    this.sleeper = sleeper;
  }

  Settings settings() {
    return judge.settings();
  }

  Judge judge() {
    return judge;
  }

  /** Probes each label {@code samples} times. */
  Report run(ProbeRequest targets, int samples) throws InterruptedException {
    return judge.report(
        gather(probe(targets, samples)).stream().map(judge::nodes).flatMap(List::stream).toList());
  }

  /** Prints what {@link #run} would do. */
  void describe(ProbeRequest targets, int samples) {
    describe(probe(targets, samples));
  }

  void describe(Mission mission) {
    if (!mission.runners().targets().isEmpty()) {
      surroundings.out().print(forge().runners().describe(mission.runners()));
    }
    mission.transports().forEach(each -> surroundings.out().print(each.describe(mission.errand())));
  }

  /** Each target's captures. One kind of target goes at a time, since two may name one machine. */
  List<List<Capture>> gather(Mission mission) throws InterruptedException {
    mission.transports().forEach(each -> each.verify(mission.errand()));
    List<List<Capture>> captures = new ArrayList<>();
    if (!mission.runners().targets().isEmpty()) {
      captures.addAll(
          forge().runners().probe(mission.runners()).stream()
              .collect(groupingBy(Capture::target, LinkedHashMap::new, toList()))
              .values());
    }
    for (Transport transport : mission.transports()) {
      transport.run(mission.errand()).forEach(capture -> captures.add(List.of(capture)));
    }
    return captures;
  }

  private Mission probe(ProbeRequest targets, int samples) {
    List<Transport> transports =
        new ArrayList<>(targets.transports(surroundings.workingFolder(), surroundings));
    String workflow = targets.workflow();
    if (workflow != null) {
      if (!targets.hosts().isEmpty() || targets.kube() != null) {
        surroundings
            .err()
            .println("Note: --workflow does not apply to ssh hosts or Kubernetes nodes.");
      }
      transports.replaceAll(
          each ->
              each instanceof LocalTransport
                  ? new LocalWorkflow(workflow, targets, surroundings)
                  : each);
    }
    return new Mission(
        targets.runnerRequest(settings(), samples), transports, targets.probe(surroundings));
  }

  /** Found only when it is first needed, so that a local probe needs no repository. */
  Forge forge() {
    if (connected == null) {
      connected = Forge.connect(forgeOptions, surroundings, sleeper);
    }
    return connected;
  }
}
