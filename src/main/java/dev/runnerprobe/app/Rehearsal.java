package dev.runnerprobe.app;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.advice.Assessment;
import dev.runnerprobe.advice.Criteria;
import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.RuleLevels;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.parse.MachineReader;
import dev.runnerprobe.profile.Candidates;
import dev.runnerprobe.render.Format;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Origin;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Decoding;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spends the first wait for the forge on judging a made-up machine. A new JVM takes longer to load
 * that code than a poll takes, and would otherwise do so after the job has ended.
 */
public final class Rehearsal implements Sleeper {
  private final Timing timing;
  private boolean done;

  public Rehearsal(Timing timing) {
    this.timing = timing;
  }

  @Override
  public void sleep(Duration time) throws InterruptedException {
    Instant end = timing.after(time);
    if (!done) {
      done = true;
      Report report = report(timing.clock());
      Stream.of(Format.values()).forEach(format -> format.render(report));
    }
    timing.sleepUntil(end);
  }

  /** The made-up machine's transcript. */
  public static String log() {
    return Decoding.resource(Rehearsal.class, "rehearsal.txt");
  }

  static Report report(Clock clock) {
    Machine machine = requireNonNull(MachineReader.read(log()));
    Criteria criteria =
        new Criteria(
            Candidates.BUILT_IN,
            "h100",
            Expectation.NONE,
            null,
            RuleLevels.DEFAULT,
            YearMonth.now(clock));
    Origin origin = new Origin("h100", "actions", "runner", null, null, clock.instant());
    MachineEntry node =
        MachineEntry.judged(origin, machine, Assessment.of(machine, criteria), List.of());
    return Report.of(clock.instant(), Candidates.BUILT_IN.source(), List.of(node));
  }
}
