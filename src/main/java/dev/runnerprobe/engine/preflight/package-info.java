/** What a run would fetch, start and run, and what of that cannot be done here. */
@NullMarked
package dev.runnerprobe.engine.preflight;

import org.jspecify.annotations.NullMarked;
