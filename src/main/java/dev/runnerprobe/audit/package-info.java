/**
 * Which profile each workflow sends to each label, compared with the other workflows and with the
 * machines.
 */
@NullMarked
package dev.runnerprobe.audit;

import org.jspecify.annotations.NullMarked;
