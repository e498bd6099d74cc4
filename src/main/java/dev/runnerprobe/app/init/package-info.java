/** The command init. */
@NullMarked
package dev.runnerprobe.app.init;

import org.jspecify.annotations.NullMarked;
