package dev.runnerprobe.app;

/** Probes machines and reports on them. */
public final class Dispatch {
  private final Survey survey;
  private final Delivery delivery;

  public Dispatch(
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this.survey = new Survey(profiles, forge, surroundings);
    this.delivery = new Delivery(output, surroundings);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest targets) throws InterruptedException {
    return run(targets, "dispatch");
  }

  /** The command's name chooses the comment to keep up to date. */
  public int run(ProbeRequest targets, String command) throws InterruptedException {
    return delivery.send(survey.run(targets, 1), command, survey::forge);
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest targets) {
    survey.describe(targets, 1);
    delivery.describe();
  }
}
