package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.transport.Capture;

/** What runs on each node: our script, or the user's Job. */
interface NodeTask {
  /** The Job, not yet named for a run nor pinned. */
  ObjectNode template();

  /** Whether the Jobs must be watched as well as their pods. */
  boolean needsJobStatus();

  /** Waits for the Job, which has been created, and reads what came of it. */
  Capture follow(NodeJob nodeJob) throws KubeException, InterruptedException;
}
