package dev.runnerprobe.app.probe;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The flags of {@code fleet} alone.
 *
 * @param baseline a saved report to find drift against, in place of the dashboard's state
 */
public record FleetOptions(@Nullable Path baseline, boolean dashboard, int samples) {}
