/** What parsers share, and the merging of their partial results. */
@NullMarked
package dev.runnerprobe.parse.draft;

import org.jspecify.annotations.NullMarked;
