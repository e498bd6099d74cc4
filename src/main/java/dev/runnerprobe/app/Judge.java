package dev.runnerprobe.app;

import dev.runnerprobe.advice.Assessment;
import dev.runnerprobe.advice.Candidates;
import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.advice.Finding;
import dev.runnerprobe.advice.ProfileDefinition;
import dev.runnerprobe.advice.Question;
import dev.runnerprobe.advice.Severity;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.MachineReader;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Origin;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.LocalTransport;
import java.time.Clock;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns what came back from machines into a report's nodes, by one set of settings. */
final class Judge {
  private final Settings settings;
  private final Candidates candidates;
  private final Clock clock;

  /** Throws {@link InputException} for bad settings or a bad SPEC. */
  Judge(ProfileOptions options, Surroundings surroundings) {
    settings =
        SettingsFile.load(surroundings.workingFolder(), options.config(), options.profilesFrom());
    clock = surroundings.clock();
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

  Report report(List<Node> nodes) {
    return Report.of(clock.instant(), candidates.source(), nodes);
  }

  Node node(Capture capture) {
    boolean answered = capture.outcome() == Capture.Outcome.ANSWERED;
    Origin origin =
        new Origin(
            capture.target(),
            capture.transport(),
            capture.runnerName(),
            capture.runUrl(),
            null,
            answered ? clock.instant() : null);
    if (!answered) {
      return capture.outcome() == Capture.Outcome.BUSY
          ? Node.unjudged(origin, Node.BUSY, remarks(capture, Severity.INFO))
          : Node.unjudged(origin, Node.UNREACHABLE, remarks(capture, Severity.ERROR));
    }
    List<Finding> remarks = new ArrayList<>(remarks(capture, Severity.WARNING));
    String why = "The output shows no machine.";
    try {
      Machine machine = MachineReader.read(capture.text());
      if (machine != null) {
        return node(
            origin,
            machine,
            capture.transport().equals(LocalTransport.NAME) ? null : capture.target(),
            remarks);
      }
    } catch (InputException e) {
      why = "The output cannot be read: " + e.getMessage();
    }
    remarks.add(
        new Finding(
            "no-machine-output",
            Severity.WARNING,
            why,
            null,
            "Use our probe (runnerprobe init), or have the workflow print nvidia-smi to its log."));
    return Node.unjudged(origin, Node.WARNING, remarks);
  }

  Node node(Origin origin, Machine machine, @Nullable String label, List<Finding> remarks) {
    Expectation expected = label == null ? Expectation.NONE : settings.expectation(label);
    ProfileDefinition profile =
        expected.profile() == null
            ? null
            : definition(expected.profile(), ProfileDefinition::named);
    Question question =
        new Question(candidates, label, expected, profile, settings.rules(), YearMonth.now(clock));
    return Node.judged(origin, machine, Assessment.of(machine, question), remarks);
  }

  private ProfileDefinition definition(String name, Function<String, ProfileDefinition> otherwise) {
    return Optional.ofNullable(settings.profile(name)).orElseGet(() -> otherwise.apply(name));
  }

  private static List<Finding> remarks(Capture capture, Severity severity) {
    return capture.remarks().stream()
        .map(
            remark ->
                new Finding(
                    remark.id(), severity, remark.message(), remark.evidence(), remark.fix()))
        .toList();
  }
}
