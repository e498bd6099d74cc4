/** Runs a workflow on this machine, as GitHub's service and its runner would. */
@NullMarked
package dev.runnerprobe.engine;

import org.jspecify.annotations.NullMarked;
