package dev.runnerprobe.engine;

import java.io.IOException;

/**
 * A JavaScript or Docker action failed. As on GitHub, only the action's own errors are annotations.
 */
final class ActionExit extends IOException {
  private static final long serialVersionUID = 1;

  ActionExit(String message) {
    super(message);
  }
}
