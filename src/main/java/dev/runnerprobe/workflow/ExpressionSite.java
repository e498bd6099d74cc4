package dev.runnerprobe.workflow;

import java.util.List;

/** Where an expression appears, which decides the contexts that GitHub lets it name. */
enum ExpressionSite {
  WORKFLOW_ENV("github inputs vars secrets"),
  JOB_CONDITION("github inputs vars needs"),
  JOB("github inputs vars needs strategy matrix"),
  JOB_ENV("github inputs vars needs strategy matrix secrets"),
  STEP_CONDITION("github inputs vars needs strategy matrix job runner env steps"),
  ACTION("github inputs vars strategy matrix job runner env steps"),
  ANY("github inputs vars needs strategy matrix job runner env steps secrets jobs");

  private final String contexts;

  ExpressionSite(String contexts) {
    this.contexts = contexts;
  }

  List<String> contexts(boolean gitea) {
    return List.of((gitea ? ANY.contexts + " gitea" : contexts).split(" "));
  }
}
