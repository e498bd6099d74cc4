/** Puts a report where people read it. */
@NullMarked
package dev.runnerprobe.publish;

import org.jspecify.annotations.NullMarked;
