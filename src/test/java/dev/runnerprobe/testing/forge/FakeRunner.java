package dev.runnerprobe.testing.forge;

import java.time.Duration;

/** A runner of a {@link FakeForge}. It takes any number of jobs at once. */
public final class FakeRunner {
  final String name;
  final String label;
  String output;
  Duration pickup = Duration.ofSeconds(1);
  Duration work = Duration.ofSeconds(1);
  String conclusion = "success";
  boolean online = true;
  boolean busy;
  boolean admitted = true;

  FakeRunner(String name, String label) {
    this.name = name;
    this.label = label;
    this.output = "runnerprobe-transcript 1\nI am " + name + "\nrunnerprobe-end\n";
  }

  /** What its jobs print, such as a transcript. */
  public FakeRunner prints(String text) {
    output = text;
    return this;
  }

  public FakeRunner takes(Duration inQueue, Duration atWork) {
    pickup = inQueue;
    work = atWork;
    return this;
  }

  public FakeRunner concludes(String jobConclusion) {
    conclusion = jobConclusion;
    return this;
  }

  public FakeRunner offline() {
    online = false;
    return this;
  }

  public FakeRunner busy() {
    busy = true;
    return this;
  }

  /** Listed and idle, but in a runner group that does not admit the repository. */
  public FakeRunner closed() {
    admitted = false;
    return this;
  }

  boolean accepts(String wanted) {
    return online && !busy && admitted && label.equalsIgnoreCase(wanted);
  }
}
