package dev.runnerprobe.advice;

import dev.runnerprobe.finding.RuleLevels;
import dev.runnerprobe.profile.Candidates;
import dev.runnerprobe.profile.ProfileDefinition;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/**
 * What a machine is judged against.
 *
 * @param label null where the machine was not reached through one
 * @param expectedProfile the definition of the profile that {@code expected} names
 */
public record Criteria(
    Candidates candidates,
    @Nullable String label,
    Expectation expected,
    @Nullable ProfileDefinition expectedProfile,
    RuleLevels levels,
    YearMonth today) {}
