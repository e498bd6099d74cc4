package dev.runnerprobe.app.probe;

import dev.runnerprobe.advice.Assessment;
import dev.runnerprobe.advice.Criteria;
import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.advice.Pool;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.profile.Candidates;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Origin;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import java.time.Clock;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns what came back from machines into a report's nodes, by one set of settings. */
final class MachineReports {
  private final Settings settings;
  private final Candidates candidates;
  private final Clock clock;

  /** Throws {@link InputException} for bad settings or a bad SPEC. */
  MachineReports(ProfileOptions options, CommandContext context) {
    settings = options.settings(context);
    clock = context.clock();
    if (!options.specs().isEmpty()) {
      candidates =
          new Candidates(
              "--profile",
              options.specs().stream()
                  .distinct()
                  .map(spec -> definition(spec, Candidates::spec))
                  .toList());
    } else if (settings.profilesSource() != null) {
      candidates = new Candidates(settings.profilesSource(), settings.profiles());
    } else {
      candidates = Candidates.BUILT_IN;
    }
  }

  Settings settings() {
    return settings;
  }

  Result.Machines report(List<MachineEntry> nodes) {
    return new Result.Machines(clock.instant(), candidates.source(), nodes);
  }

  /**
   * The nodes for one target's samples: one for each kind of machine that answered, else one that
   * says why none did.
   */
  List<MachineEntry> nodes(List<Capture> samples) {
    Capture first = samples.get(0);
    if (first.job() != null) {
      return List.of(Sample.of(first, clock.instant()).withJob(first.job(), first.text()));
    }
    Criteria criteria =
        criteria(first.transport().equals(LocalTransport.NAME) ? null : first.target());
    List<Sample> all =
        samples.stream().map(capture -> Sample.of(capture, clock.instant())).toList();
    Map<List<Object>, Sample> kinds = new LinkedHashMap<>();
    List<Machine> machines = new ArrayList<>();
    for (Sample sample : all) {
      Machine machine = sample.machine();
      if (machine != null && kinds.putIfAbsent(kind(machine, criteria), sample) == null) {
        machines.add(machine);
      }
    }
    if (machines.isEmpty()) {
      return List.of(all.get(0).unjudged());
    }
    Iterator<Assessment> assessments = Pool.assess(machines, criteria).iterator();
    return kinds.values().stream().map(sample -> sample.judged(assessments.next(), all)).toList();
  }

  /** Machines that agree in all of this get one entry. */
  private static List<Object> kind(Machine machine, Criteria criteria) {
    Assessment alone = Assessment.of(machine, criteria);
    return List.of(
        String.valueOf(machine.driver()),
        machine.gpusSeen().stream().map(Gpu::title).toList(),
        alone.profiles().stream().map(profile -> profile.verdict().fit()).toList(),
        alone.findings().stream()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .map(Finding::id)
            .toList());
  }

  MachineEntry node(
      Origin origin, Machine machine, @Nullable String label, List<Finding> findings) {
    return MachineEntry.judged(origin, machine, Assessment.of(machine, criteria(label)), findings);
  }

  private Criteria criteria(@Nullable String label) {
    Expectation expected = label == null ? Expectation.NONE : settings.expectation(label);
    ProfileDefinition profile =
        expected.profile() == null
            ? null
            : definition(expected.profile(), ProfileDefinition::named);
    return new Criteria(
        candidates, label, expected, profile, settings.rules(), YearMonth.now(clock));
  }

  private ProfileDefinition definition(String name, Function<String, ProfileDefinition> otherwise) {
    return Optional.ofNullable(settings.profile(name)).orElseGet(() -> otherwise.apply(name));
  }
}
