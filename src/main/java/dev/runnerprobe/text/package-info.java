/** Text in and out: decoding, log cleaning, escaping, positions and input errors. */
@NullMarked
package dev.runnerprobe.text;

import org.jspecify.annotations.NullMarked;
