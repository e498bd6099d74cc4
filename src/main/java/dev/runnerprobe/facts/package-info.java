/** Records that describe a machine, and one parser for each tool's format. */
@NullMarked
package dev.runnerprobe.facts;

import org.jspecify.annotations.NullMarked;
