/** Runs one job of a workflow file on GitHub's own runner, with no network but loopback. */
@NullMarked
package dev.runnerprobe.testing.runner;

import org.jspecify.annotations.NullMarked;
