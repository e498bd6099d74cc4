/** Runs a command as a step of the action. */
@NullMarked
package dev.runnerprobe.app.action;

import org.jspecify.annotations.NullMarked;
