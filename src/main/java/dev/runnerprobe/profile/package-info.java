/** Says whether a backend profile runs on a machine. */
@NullMarked
package dev.runnerprobe.profile;

import org.jspecify.annotations.NullMarked;
