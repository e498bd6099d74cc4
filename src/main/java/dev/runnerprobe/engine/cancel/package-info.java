/** Time limits, and the cancelling of a run, a matrix or a job. */
@NullMarked
package dev.runnerprobe.engine.cancel;

import org.jspecify.annotations.NullMarked;
