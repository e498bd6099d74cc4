package dev.runnerprobe.audit;

import dev.runnerprobe.text.Position;

/**
 * One place that sends a profile to a label.
 *
 * @param profile a name of the settings, or a SPEC
 * @param file the file that decides it: a called workflow's jobs belong to their caller
 * @param job empty for the settings
 * @param assumed whether it is only an input's default, and no step is seen to use it
 */
public record Claim(
    LabelSet labels, String profile, Position position, String file, String job, boolean assumed) {}
