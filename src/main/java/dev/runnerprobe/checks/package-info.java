/** Test cases to a script, and that script's transcript to verdicts. */
@NullMarked
package dev.runnerprobe.checks;

import org.jspecify.annotations.NullMarked;
