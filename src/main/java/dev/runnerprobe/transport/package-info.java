/** Reaches a target and brings back what the probe printed there. */
@NullMarked
package dev.runnerprobe.transport;

import org.jspecify.annotations.NullMarked;
