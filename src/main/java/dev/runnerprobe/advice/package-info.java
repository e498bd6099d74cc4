/** Judges facts: compatibility tables, profiles, their fits, and health rules. */
@NullMarked
package dev.runnerprobe.advice;

import org.jspecify.annotations.NullMarked;
