/** The probe script, its canary, and the workflow generated from them. */
@NullMarked
package dev.runnerprobe.probe;

import org.jspecify.annotations.NullMarked;
