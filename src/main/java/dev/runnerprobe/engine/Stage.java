package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.ActionManifest;

/** When a step's action runs: at the job's start, in the step's own place, or at the job's end. */
enum Stage {
  PRE("Pre "),
  MAIN(""),
  POST("Post ");

  private final String lead;

  Stage(String lead) {
    this.lead = lead;
  }

  /** What the stage of a step is called. */
  String name(String step) {
    return lead + step;
  }

  /** Empty for none. */
  String of(ActionManifest.Entrypoints entrypoints) {
    return switch (this) {
      case PRE -> entrypoints.pre();
      case MAIN -> entrypoints.main();
      case POST -> entrypoints.post();
    };
  }
}
