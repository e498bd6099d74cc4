/** Turns a machine into findings and a recommendation. */
@NullMarked
package dev.runnerprobe.advice;

import org.jspecify.annotations.NullMarked;
