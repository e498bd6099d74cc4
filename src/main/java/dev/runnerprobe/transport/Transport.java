package dev.runnerprobe.transport;

import java.util.List;

/** A way to reach some machines that takes any script. Actions runners take only a workflow. */
public interface Transport {
  /**
   * Blocks until each machine has a capture. One that is not reached is a capture too. An interrupt
   * first ends what was started.
   */
  List<Capture> run(RemoteScript script) throws InterruptedException;

  /**
   * Throws {@link dev.runnerprobe.text.InputException} for what would stop {@link #run}. It is
   * called before any target is reached, so that no result is lost.
   */
  default void verify(RemoteScript script) {}

  /** What {@link #run} would do, as lines that are safe for a terminal. It changes nothing. */
  String describe(RemoteScript script);
}
