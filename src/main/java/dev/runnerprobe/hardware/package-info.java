/** Knowledge of GPUs, drivers and toolkits. The tables are beside these classes. */
@NullMarked
package dev.runnerprobe.hardware;

import org.jspecify.annotations.NullMarked;
