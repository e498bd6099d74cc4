/** The expression language of GitHub Actions. */
@NullMarked
package dev.runnerprobe.workflow.expression;

import org.jspecify.annotations.NullMarked;
