package dev.runnerprobe.audit;

import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.text.Position;

/**
 * One place that sends a build to a label.
 *
 * @param profile what reports call the build
 * @param build a profile of the settings, a SPEC, or what the project's files declare
 * @param file the file that decides it: a called workflow's jobs belong to their caller
 * @param job empty for the settings
 * @param assumed whether it is only a default, of an input or of a package, which a machine of
 *     another vendor would not use
 * @param explicit whether the workflow itself names the profile, or its CUDA or ROCm version
 */
public record Claim(
    LabelSet labels,
    String profile,
    ProfileDefinition build,
    Position position,
    String file,
    String job,
    boolean assumed,
    boolean explicit) {

  Claim asImplicit() {
    return new Claim(labels, profile, build, position, file, job, assumed, false);
  }
}
