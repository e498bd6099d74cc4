/** The records that describe a machine. */
@NullMarked
package dev.runnerprobe.facts;

import org.jspecify.annotations.NullMarked;
