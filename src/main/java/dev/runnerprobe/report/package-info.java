/** The report that every command gives, and its JSON. */
@NullMarked
package dev.runnerprobe.report;

import org.jspecify.annotations.NullMarked;
