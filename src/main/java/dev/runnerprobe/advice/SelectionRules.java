package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FittedProfile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Findings about the choice of a profile. */
final class SelectionRules {
  static final String RUN_PROBE =
      "Probe the machine: runnerprobe dispatch --runner LABEL, or --local on the machine itself.";

  private SelectionRules() {}

  static void profileFits(CheckContext context, Selection selection) {
    Machine machine = context.machine();
    FittedProfile best = context.need(selection.best()).orElse(null);
    if (SymptomRules.needsLauncher(machine)) {
      SymptomRules.findings(machine, SymptomRules::isOfScheduler)
          .forEach(finding -> context.add(finding.infoIf(best != null)));
      return;
    }
    if (best == null) {
      noChoice(machine, selection).ifPresent(context::add);
    } else if (best.isLastResort()) {
      context.add(
          FindingKind.MINOR_COMPAT_ONLY.found(
              "No candidate is native here; "
                  + best.profile().name()
                  + " runs by minor-version compatibility.",
              best.verdict().reason(),
              machine.isNvidia()
                  ? "Build binaries for this GPU and rely on no PTX, or upgrade the driver, or add an older profile."
                  : "Install the SDK version that it names, or add a profile for the installed one."));
    }
    if (selection.expected() != null && !MachineState.isBroken(machine)) {
      expected(selection.expected(), best).ifPresent(context::add);
    }
  }

  private static Optional<Finding> noChoice(Machine machine, Selection selection) {
    if (selection.conflict() != Selection.PoolConflict.NONE) {
      FindingKind kind =
          selection.conflict() == Selection.PoolConflict.UNKNOWN
              ? FindingKind.PROFILE_UNKNOWN
              : FindingKind.NO_PROFILE_FITS;
      return Optional.of(
          kind.found(
              "No candidate is known to fit all of the label's machines.",
              null,
              "See the entries of its other machines."));
    }
    if (MachineState.hasNoAccelerator(machine) && selection.acceleratorExpected()) {
      return Optional.of(
          FindingKind.GPU_MISSING.found(
              "The label, the settings or an earlier run show an accelerator, but the probe saw none.",
              "none on the PCI bus or in /dev, and no tool shows one",
              "Check which machine has this label, and that its container or virtual machine is given the GPU."));
    }
    // These have findings of their own.
    if (MachineState.isBroken(machine) || machine.shows(Symptom.Kind.SEVERAL_MACHINES)) {
      return Optional.empty();
    }
    List<FittedProfile> real =
        selection.choices().stream().filter(choice -> !choice.profile().isCpu()).toList();
    Optional<FittedProfile> open =
        (real.isEmpty() ? selection.choices() : real)
            .stream().filter(choice -> choice.verdict().fit() == Fit.UNKNOWN).findFirst();
    if (open.isPresent()) {
      return Optional.of(
          FindingKind.PROFILE_UNKNOWN.found(
              "The facts do not show which profile fits.",
              open.get().profile().name() + ": " + open.get().verdict().reason(),
              machine.inspection() == null && open.get().verdict().lacksMachineFact()
                  ? RUN_PROBE
                  : "Supply what the profile's reason asks for."));
    }
    boolean anyForVendor =
        real.stream()
            .anyMatch(choice -> Objects.equals(choice.profile().vendor(), machine.vendor()));
    Vendor vendor = requireNonNullElse(machine.vendor(), Vendor.CPU);
    return Optional.of(
        FindingKind.NO_PROFILE_FITS.found(
            anyForVendor
                ? "No candidate profile fits this machine."
                : "No candidate profile is for " + vendor + ".",
            null,
            anyForVendor
                ? "Each profile's reason names the smallest change that would make it run."
                : "Add one with --profile or --profiles-from, or under profiles: in the settings."));
  }

  private static Optional<Finding> expected(FittedProfile expected, @Nullable FittedProfile best) {
    String name = expected.profile().name();
    if (best != null && best.profile().name().equals(name)) {
      return Optional.empty();
    }
    String lead = "The settings give this label " + name;
    String reason = expected.verdict().reason();
    String fix =
        best == null
            ? "Do what the profile's reason says, or change the label's profile."
            : "Change it to " + best.profile().name() + ", or do what the profile's reason says.";
    FindingKind kind = FindingKind.PROFILE_MISMATCH;
    if (expected.verdict().fit() == Fit.INCOMPATIBLE) {
      return Optional.of(kind.found(lead + ", which cannot run here.", reason, fix));
    }
    if (expected.verdict().fit() == Fit.UNKNOWN || expected.isLastResort()) {
      String how =
          expected.isLastResort() ? ", which runs only in part." : ", whose fit is unknown.";
      return Optional.of(kind.found(lead + how, reason, fix).at(Severity.WARNING));
    }
    return Optional.ofNullable(best)
        .map(
            other ->
                kind.found(
                        lead
                            + ", which runs, though "
                            + other.profile().name()
                            + " is recommended.",
                        reason,
                        "Nothing, if that is intended.")
                    .at(Severity.INFO));
  }
}
