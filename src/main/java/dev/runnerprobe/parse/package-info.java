/** Reads a machine from a log, a paste or the probe's transcript. */
@NullMarked
package dev.runnerprobe.parse;

import org.jspecify.annotations.NullMarked;
