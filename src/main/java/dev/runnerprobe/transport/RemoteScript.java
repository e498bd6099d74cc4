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
 * @param queueTimeout how long a machine may take to start it
 * @param timeout how long one machine may take
 * @param limit the whole command's time
 * @param markers what to say when the script prints one of these lines, where it is heard live
 */
public record RemoteScript(
    String text,
    String what,
    Duration queueTimeout,
    Duration timeout,
    TimeLimit limit,
    Map<String, String> markers,
    OutputBuffers buffers,
    Clock clock) {
  /** How long a machine that starts now may take. */
  public Duration timeLeft() {
    return limit.cap(timeout);
  }
}
