/** One small class for each use case, joining the other packages. */
@NullMarked
package dev.runnerprobe.app;

import org.jspecify.annotations.NullMarked;
