package dev.runnerprobe.engine.container;

import dev.runnerprobe.workflow.ContainerSpec;
import org.jspecify.annotations.Nullable;

/** Judges an image against this machine's GPUs. Any thread may ask. */
public interface ImageCheck {
  /**
   * Why the container's GPU code cannot run here, or may not; null where nothing speaks against it.
   */
  @Nullable String fault(ContainerSpec container) throws InterruptedException;
}
