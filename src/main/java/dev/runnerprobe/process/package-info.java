/** Starts a process, bounds its time and output, and ends its tree. */
@NullMarked
package dev.runnerprobe.process;

import org.jspecify.annotations.NullMarked;
