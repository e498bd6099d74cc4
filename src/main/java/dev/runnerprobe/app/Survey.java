package dev.runnerprobe.app;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /** Probes each label {@code samples} times. */
  Report run(ProbeRequest targets, int samples) throws InterruptedException {
    List<Transport> transports = targets.transports(surroundings.workingFolder(), surroundings);
    Map<String, List<Capture>> byLabel = new LinkedHashMap<>();
    if (!targets.labels().isEmpty()) {
      for (Capture capture : forge().probe(targets.runnerRequest(settings(), samples))) {
        byLabel.computeIfAbsent(capture.target(), any -> new ArrayList<>()).add(capture);
      }
    }
    List<Node> nodes = new ArrayList<>();
    byLabel.values().forEach(captures -> nodes.addAll(judge.nodes(captures)));
    for (Transport transport : transports) {
      transport
          .run(targets.probe())
          .forEach(capture -> nodes.addAll(judge.nodes(List.of(capture))));
    }
    return judge.report(nodes);
  }

  /** Prints what {@link #run} would do. */
  void describe(ProbeRequest targets, int samples) {
    if (!targets.labels().isEmpty()) {
      surroundings.out().print(forge().describe(targets.runnerRequest(settings(), samples)));
    }
    for (Transport transport : targets.transports(surroundings.workingFolder(), surroundings)) {
      surroundings.out().print(transport.describe(targets.probe()));
    }
  }

  /** Found only when it is first needed, so that a local probe needs no repository. */
  Forge forge() {
    if (connected == null) {
      connected = Forge.connect(forgeOptions, surroundings, sleeper);
    }
    return connected;
  }
}
