/** Says why a job failed. */
@NullMarked
package dev.runnerprobe.diagnosis;

import org.jspecify.annotations.NullMarked;
