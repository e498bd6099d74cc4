/** Problem matchers, which turn lines of a step's output into annotations. */
@NullMarked
package dev.runnerprobe.engine.matcher;

import org.jspecify.annotations.NullMarked;
