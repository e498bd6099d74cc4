package dev.runnerprobe.audit;

import dev.runnerprobe.text.Position;

/**
 * One place that sends a profile to a label.
 *
 * @param profile a name of the settings, or a SPEC
 * @param owner the file that decides it: a called workflow's jobs belong to their caller
 */
public record Claim(LabelSet labels, String profile, Position position, String owner) {}
