/** The settings file, and the project's own files of profiles and runners that it names. */
@NullMarked
package dev.runnerprobe.config;

import org.jspecify.annotations.NullMarked;
