package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.profile.FittedProfile;
import dev.runnerprobe.profile.Profile;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.ProfileFitter;
import dev.runnerprobe.profile.ProfileResolver;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every candidate's verdict on one machine, and the one to use.
 *
 * @param expected the profile that the settings give this label, which need not be a candidate
 * @param acceleratorExpected whether the label or the settings name one
 */
record Selection(
    List<FittedProfile> choices,
    @Nullable FittedProfile best,
    @Nullable FittedProfile expected,
    boolean acceleratorExpected,
    PoolConflict conflict) {

  /** Why a machine that has a fit of its own gets no recommendation: the label's other machines. */
  enum PoolConflict {
    NONE,
    RULED_OUT,
    UNKNOWN
  }

  static Selection of(Machine machine, Criteria criteria) {
    List<FittedProfile> choices = criteria.candidates().judge(machine, criteria.today());
    ProfileDefinition wanted = criteria.expectedProfile();
    FittedProfile expected =
        wanted == null ? null : choice(machine, ProfileResolver.resolve(wanted), criteria);
    boolean accelerator =
        LabelRules.expectsAccelerator(
            criteria.label(), criteria.expected(), expected == null ? null : expected.profile());
    boolean cpuAskedFor =
        (expected != null && expected.profile().isCpu())
            || Objects.equals(criteria.expected().count(), 0)
            || choices.stream().allMatch(choice -> choice.profile().isCpu());
    boolean cpuAllowed =
        MachineState.hasNoAccelerator(machine)
            && !accelerator
            && (cpuAskedFor || !SymptomRules.needsLauncher(machine));
    return new Selection(
        choices,
        FittedProfile.best(choices, cpuAllowed).orElse(null),
        expected,
        accelerator,
        PoolConflict.NONE);
  }

  /** For a machine that should have an accelerator, and shows none. */
  Selection lackingAccelerator() {
    return new Selection(choices, null, expected, true, conflict);
  }

  /** With the choice for a whole pool in place of this machine's own. */
  Selection inPool(@Nullable FittedProfile shared, boolean open) {
    PoolConflict why =
        shared != null || best == null
            ? PoolConflict.NONE
            : open ? PoolConflict.UNKNOWN : PoolConflict.RULED_OUT;
    return new Selection(choices, shared, expected, acceleratorExpected, why);
  }

  private static FittedProfile choice(Machine machine, Profile profile, Criteria criteria) {
    return new FittedProfile(profile, ProfileFitter.judge(machine, profile, criteria.today()));
  }

  /** The profile that this machine's jobs use. */
  @Nullable FittedProfile used() {
    return expected != null ? expected : best;
  }

  /** Whether this machine's jobs run in a container image. */
  boolean usesImage() {
    FittedProfile used = used();
    return used != null && used.profile().image() != null;
  }
}
