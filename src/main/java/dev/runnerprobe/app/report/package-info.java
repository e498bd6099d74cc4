/** The command report. */
@NullMarked
package dev.runnerprobe.app.report;

import org.jspecify.annotations.NullMarked;
