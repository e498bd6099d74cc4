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
    boolean acceleratorExpected,
    Veto veto) {

  /** Why a machine that has a fit of its own gets no recommendation: the label's other machines. */
  enum Veto {
    NONE,
    RULED_OUT,
    UNKNOWN
  }

  static Selection of(Machine machine, Question question) {
    List<Choice> choices =
        question.candidates().profiles().stream().map(profile -> choice(machine, profile)).toList();
    ProfileDefinition wanted = question.expectedProfile();
    Choice expected = wanted == null ? null : choice(machine, wanted);
    boolean accelerator =
        LabelRules.expectsAccelerator(
            question.label(), question.expected(), expected == null ? null : expected.profile());
    boolean cpuAllowed = Condition.hasNoAccelerator(machine) && !accelerator;
    return new Selection(
        choices, Choice.best(choices, cpuAllowed).orElse(null), expected, accelerator, Veto.NONE);
  }

  /** With the choice for a whole pool in place of this machine's own. */
  Selection inPool(@Nullable Choice shared, boolean open) {
    Veto why = shared != null || best == null ? Veto.NONE : open ? Veto.UNKNOWN : Veto.RULED_OUT;
    return new Selection(choices, shared, expected, acceleratorExpected, why);
  }

  private static Choice choice(Machine machine, ProfileDefinition definition) {
    Profile profile = ProfileResolver.resolve(definition);
    return new Choice(profile, Fits.judge(machine, profile));
  }

  /** Whether this machine's jobs run in a container image. */
  boolean usesImage() {
    Choice used = expected != null ? expected : best;
    return used != null && used.profile().image() != null;
  }
}
