/** Reports as text, Markdown and JUnit. */
@NullMarked
package dev.runnerprobe.render;

import org.jspecify.annotations.NullMarked;
