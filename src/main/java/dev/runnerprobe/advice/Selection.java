package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every candidate's verdict on one machine, and the one to use.
 *
 * @param expected the profile that the settings give this label, which need not be a candidate
 * @param acceleratorExpected whether the label or the settings name one
 */
record Selection(
    List<Choice> choices,
    @Nullable Choice best,
    @Nullable Choice expected,
    boolean acceleratorExpected) {

  static Selection of(Machine machine, Question question) {
    List<Choice> choices =
        question.candidates().profiles().stream().map(profile -> choice(machine, profile)).toList();
    ProfileDefinition wanted = question.expectedProfile();
    Choice expected = wanted == null ? null : choice(machine, wanted);
    boolean accelerator =
        LabelRules.expectsAccelerator(
            question.label(), question.expected(), expected == null ? null : expected.profile());
    boolean cpuAllowed = Fits.hasNoAccelerator(machine) && !accelerator;
    return new Selection(
        choices, Choice.best(choices, cpuAllowed).orElse(null), expected, accelerator);
  }

  private static Choice choice(Machine machine, ProfileDefinition definition) {
    Profile profile = ProfileResolver.resolve(definition);
    return new Choice(profile, Fits.judge(machine, profile));
  }

  /** Whether this machine's jobs run in a container image. */
  boolean usesImage() {
    Choice used = expected != null ? expected : best;
    return used != null && used.profile().kind() == Profile.Kind.IMAGE;
  }
}
