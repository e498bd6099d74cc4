/** The commands dispatch, fleet, check and analyze. */
@NullMarked
package dev.runnerprobe.app.probe;

import org.jspecify.annotations.NullMarked;
