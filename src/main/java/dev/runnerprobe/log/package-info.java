/** Cleans and streams a CI log. */
@NullMarked
package dev.runnerprobe.log;

import org.jspecify.annotations.NullMarked;
