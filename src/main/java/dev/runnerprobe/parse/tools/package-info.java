/** One parser for each outside tool's format. */
@NullMarked
package dev.runnerprobe.parse.tools;

import org.jspecify.annotations.NullMarked;
