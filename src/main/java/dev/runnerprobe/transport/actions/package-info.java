/** Reaches runners by dispatching a workflow and following its run. */
@NullMarked
package dev.runnerprobe.transport.actions;

import org.jspecify.annotations.NullMarked;
