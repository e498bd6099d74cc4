/** What a finding is, and the catalogue of all findings. */
@NullMarked
package dev.runnerprobe.finding;

import org.jspecify.annotations.NullMarked;
