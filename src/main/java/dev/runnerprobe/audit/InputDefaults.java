package dev.runnerprobe.audit;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.profile.Profile;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.ResolvedText;
import dev.runnerprobe.workflow.ResolvedText.Kind;
import dev.runnerprobe.workflow.shell.Script;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether a job uses the default of an input that its caller did not pass. A workflow that
 * serves several kinds of machine has defaults that only some of them use.
 */
final class InputDefaults {
  /** From the strongest to the weakest. */
  enum Use {
    SEEN,
    /** It goes to programs or to an action that we cannot read. */
    ASSUMED,
    /** Nothing reads it, or only what may not run. */
    DOUBTFUL
  }

  /** Composite actions may call each other in a cycle. */
  static final int MOST_LEVELS = 3;

  private InputDefaults() {}

  static boolean isDefault(Leg leg, ResolvedText value) {
    return leg.textsWithoutDefaults().stream()
        .noneMatch(each -> each.key().equals(value.key()) && each.text().equals(value.text()));
  }

  /** Whether a composite action has this input's value only in branches that it does not take. */
  static boolean isOnlyInSkippedBranches(ResolvedText value) {
    if (value.kind() != Kind.WITH) {
      return false;
    }
    List<ResolvedText> holders =
        value.insideAction().orElse(List.of()).stream()
            .filter(each -> each.text().contains(value.text()))
            .toList();
    Pattern tested = Pattern.compile("\\b(?:case|if|elif|for) .*" + Pattern.quote(value.text()));
    return !holders.isEmpty()
        && holders.stream()
            .allMatch(
                script ->
                    script.kind() == Kind.SCRIPT
                        && !script.text().contains("<<")
                        && !tested.matcher(script.text()).find()
                        && script.commands().stream()
                            .noneMatch(command -> command.text().contains(value.text())));
  }

  /** How the texts use this value, which is a variable or an action's input. */
  static Use use(ResolvedText value, List<ResolvedText> resolvedTexts) {
    return use(value, resolvedTexts, 0);
  }

  private static Use use(ResolvedText value, List<ResolvedText> resolvedTexts, int level) {
    if (value.isVariable()) {
      return inScripts(value.reference(), resolvedTexts).orElse(Use.ASSUMED);
    }
    List<ResolvedText> inside = level < MOST_LEVELS ? value.insideAction().orElse(null) : null;
    if (inside == null) {
      return Use.ASSUMED;
    }
    Stream<Use> passedOn =
        inside.stream()
            .filter(each -> each.kind() != Kind.SCRIPT && each.text().contains(value.text()))
            .filter(each -> !Claims.isDoubtful(each))
            .map(each -> use(each, inside, level + 1));
    Pattern text = Pattern.compile(value.text(), Pattern.LITERAL);
    return Stream.concat(inScripts(text, inside).stream(), passedOn)
        .min(Comparator.naturalOrder())
        .orElse(Use.DOUBTFUL);
  }

  /** Empty where no command has it, or only a message that always runs. */
  private static Optional<Use> inScripts(Pattern wanted, List<ResolvedText> resolvedTexts) {
    return resolvedTexts.stream()
        .filter(script -> script.kind() == Kind.SCRIPT)
        .flatMap(
            script ->
                script.commands().stream()
                    .filter(command -> wanted.matcher(command.text()).find())
                    .flatMap(command -> inCommand(script, command).stream()))
        .min(Comparator.naturalOrder());
  }

  private static Optional<Use> inCommand(ResolvedText script, Script.Command command) {
    if (Claims.isDoubtful(script) || command.conditional() || !command.arms().isEmpty()) {
      return Optional.of(Use.DOUBTFUL);
    }
    return Optional.of(Use.SEEN).filter(any -> !ProfileWords.onlyMentions(command.text()));
  }

  /** Whether the job's labels or its caller's inputs name only other vendors, or the CPU. */
  static boolean isForOthers(ProfileDefinition build, Leg leg, LabelSet labels) {
    List<Vendor> named =
        Stream.concat(
                labels.labels().stream()
                    .flatMap(label -> Stream.ofNullable(Profiles.vendorIn(label))),
                leg.passedInputs().stream()
                    .flatMap(
                        input ->
                            Stream.ofNullable(
                                input.equalsIgnoreCase(Profile.CPU)
                                    ? Vendor.CPU
                                    : Profiles.vendorIn(input))))
            .toList();
    return !named.isEmpty() && !named.contains(Profiles.vendor(build));
  }
}
