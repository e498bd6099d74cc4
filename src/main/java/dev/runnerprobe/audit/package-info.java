/**
 * Which profile each workflow sends to each label, held against one another and against the
 * machines.
 */
@NullMarked
package dev.runnerprobe.audit;

import org.jspecify.annotations.NullMarked;
