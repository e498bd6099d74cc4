package dev.runnerprobe.transport;

import dev.runnerprobe.facts.PodShare;
import dev.runnerprobe.finding.Finding;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came back from one target, before any judging.
 *
 * @param transport {@code actions}, {@code local}, {@code ssh} or {@code kubernetes}
 * @param text the raw log or transcript; empty unless the target answered
 * @param remarks why there is no answer, or what is doubtful about it
 * @param pod what a pod had of its node
 * @param job where a user's Job ran in place of the script; the text is then its log
 * @param receivedAt when the answer came, which may be long before the command ends
 */
public record Capture(
    String target,
    String transport,
    Outcome outcome,
    String text,
    @Nullable String runnerName,
    @Nullable String runUrl,
    List<Finding> findings,
    @Nullable PodShare pod,
    @Nullable JobVerdict job,
    @Nullable Instant receivedAt) {
  public Capture(
      String target,
      String transport,
      Outcome outcome,
      String text,
      @Nullable String runnerName,
      @Nullable String runUrl,
      List<Finding> findings) {
    this(target, transport, outcome, text, runnerName, runUrl, findings, null, null, null);
  }

  /** How a user's own Job ended. The failure is a sentence, or null where it passed. */
  public record JobVerdict(String name, @Nullable String failure) {}

  /** Whether the target was reached. */
  public enum Outcome {
    ANSWERED,
    /** The forge or the cluster shows that the target's machines are at work. */
    BUSY,
    UNREACHABLE
  }

  public Capture withText(String other) {
    return new Capture(
        target, transport, outcome, other, runnerName, runUrl, findings, pod, job, receivedAt);
  }

  public Capture receivedAt(Instant time) {
    return new Capture(
        target, transport, outcome, text, runnerName, runUrl, findings, pod, job, time);
  }

  public Capture with(Finding finding) {
    return new Capture(
        target,
        transport,
        outcome,
        text,
        runnerName,
        runUrl,
        Stream.concat(findings.stream(), Stream.of(finding)).toList(),
        pod,
        job,
        receivedAt);
  }
}
