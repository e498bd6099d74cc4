/** Writes users' files whole, and never over an input. */
@NullMarked
package dev.runnerprobe.file;

import org.jspecify.annotations.NullMarked;
