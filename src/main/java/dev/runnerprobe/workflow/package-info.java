/** What an Actions workflow declares. */
@NullMarked
package dev.runnerprobe.workflow;

import org.jspecify.annotations.NullMarked;
