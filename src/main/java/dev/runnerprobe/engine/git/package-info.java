/** Git, and the cache of commits that are fetched from other repositories. */
@NullMarked
package dev.runnerprobe.engine.git;

import org.jspecify.annotations.NullMarked;
