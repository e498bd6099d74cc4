/** What several commands share. */
@NullMarked
package dev.runnerprobe.app;

import org.jspecify.annotations.NullMarked;
