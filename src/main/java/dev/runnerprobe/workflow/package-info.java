/** What an Actions workflow declares, what its expressions give, and what it would do. */
@NullMarked
package dev.runnerprobe.workflow;

import org.jspecify.annotations.NullMarked;
