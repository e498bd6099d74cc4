/** Finds secrets in text, and masks them. */
@NullMarked
package dev.runnerprobe.secret;

import org.jspecify.annotations.NullMarked;
