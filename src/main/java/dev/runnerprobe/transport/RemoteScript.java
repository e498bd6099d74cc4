package dev.runnerprobe.transport;

import dev.runnerprobe.text.TimeLimit;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/**
 * A script to run on machines.
 *
 * @param text a whole script for bash; what it prints is the transcript
 * @param what the script in words, such as "the probe, with the canary"
 * @param limit the time limit of the whole command
 * @param markers the progress message for each of these lines, where the output is read as it comes
 */
public record RemoteScript(
    String text,
    String what,
    Timeouts timeouts,
    TimeLimit limit,
    Map<String, String> markers,
    OutputBuffers buffers,
    Clock clock) {
  /** How long a machine that starts now may take. */
  public Duration timeLeft() {
    return limit.cap(timeouts.total());
  }
}
