package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.profile.CudaMajors;
import dev.runnerprobe.profile.FileEvidence;
import dev.runnerprobe.profile.FittedProfile;
import dev.runnerprobe.profile.Profile;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Findings about the files of a build. */
public final class FileRules {
  private FileRules() {}

  /** A candidate that is passed over for another gives no error. */
  static List<Finding> findings(Machine machine, Selection selection, YearMonth today) {
    List<Finding> found = new ArrayList<>();
    FittedProfile used = selection.used();
    for (FittedProfile choice :
        Stream.concat(selection.choices().stream(), Stream.ofNullable(selection.expected()))
            .toList()) {
      Profile profile = choice.profile();
      if (profile.definition().evidence() instanceof FileEvidence files) {
        boolean passedOver = used != null && !used.profile().name().equals(profile.name());
        List<String> gaps =
            choice.verdict().fit().runs() ? files.gaps(machine, profile, today) : List.of();
        if (!gaps.isEmpty()) {
          found.add(partialCoverage(profile, gaps));
        }
        if (Objects.equals(profile.vendor(), machine.vendor())) {
          mixedMajors(profile)
              .ifPresent(finding -> found.add(passedOver ? finding.at(Severity.WARNING) : finding));
        }
      }
    }
    return found.stream().distinct().toList();
  }

  private static Finding partialCoverage(Profile profile, List<String> gaps) {
    return FindingKind.PARTIAL_COVERAGE.found(
        "Only part of "
            + profile.name()
            + " has code for this machine; a kernel of the rest fails when it is called.",
        String.join("; ", gaps),
        "Build every source file for this GPU, with a toolkit that the driver runs. runnerprobe inspect shows each file's targets.");
  }

  /** It holds on any machine. */
  public static Optional<Finding> mixedMajors(Profile profile) {
    Optional<CudaMajors> mixed =
        profile.definition().evidence() instanceof FileEvidence files
            ? files.mixedMajors()
            : Optional.empty();
    return mixed.map(
        majors ->
            FindingKind.CUDA_MAJORS_MIXED
                .found(
                    profile.name() + " mixes " + majors.title() + ".",
                    majors.evidence(),
                    "Install the builds of all its packages for one CUDA major.")
                .at(majors.absent().isEmpty() ? Severity.WARNING : Severity.ERROR));
  }
}
