/** The commands workflow plan, workflow run and audit. */
@NullMarked
package dev.runnerprobe.app.workflow;

import org.jspecify.annotations.NullMarked;
