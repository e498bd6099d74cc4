/** The commands: flags in, exit code out. */
@NullMarked
package dev.runnerprobe.cli;

import org.jspecify.annotations.NullMarked;
