package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Path;

/** The user's working tree, which no action may change. */
record WorkingTree(Path root) {
  /** Fails where a write to the path would land in the tree, through a link or not. */
  void keepOut(Path path, ActionCall call) throws IOException {
    Path real = Trees.real(path);
    if (real.startsWith(Trees.real(root)) && !real.startsWith(Trees.real(call.workspace()))) {
      throw new ActionFailure(
          path + " is in your working tree, which a built-in action never changes");
    }
  }
}
