/**
 * Makes the self-contained archive and the wheel. The build runs it, and leaves it out of the jar.
 */
@NullMarked
package dev.runnerprobe.bundle;

import org.jspecify.annotations.NullMarked;
