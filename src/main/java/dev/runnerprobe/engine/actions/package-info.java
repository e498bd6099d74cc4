/**
 * The actions that a local run has built in, and the file patterns that they share with hashFiles.
 */
@NullMarked
package dev.runnerprobe.engine.actions;

import org.jspecify.annotations.NullMarked;
