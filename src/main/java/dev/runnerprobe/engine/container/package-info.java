/** Job containers, services and Docker actions, through the docker or podman command. */
@NullMarked
package dev.runnerprobe.engine.container;

import org.jspecify.annotations.NullMarked;
