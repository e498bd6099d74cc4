package dev.runnerprobe.transport;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came back from one target, before any judging.
 *
 * @param transport {@code actions} or {@code local}
 * @param text the raw log or transcript; empty unless the target answered
 * @param remarks why there is no answer, or what is doubtful about it
 */
public record Capture(
    String target,
    String transport,
    Outcome outcome,
    String text,
    @Nullable String runnerName,
    @Nullable String runUrl,
    List<Remark> remarks) {

  /** Whether the target was reached. */
  public enum Outcome {
    ANSWERED,
    /** The forge shows that the target's machines are at work. */
    BUSY,
    UNREACHABLE
  }

  /** Something that the transport learned. It becomes a finding with this id. */
  public record Remark(String id, String message, @Nullable String evidence, String fix) {}

  public Capture withText(String other) {
    return new Capture(target, transport, outcome, other, runnerName, runUrl, remarks);
  }

  public Capture with(Remark remark) {
    return new Capture(
        target,
        transport,
        outcome,
        text,
        runnerName,
        runUrl,
        Stream.concat(remarks.stream(), Stream.of(remark)).toList());
  }
}
