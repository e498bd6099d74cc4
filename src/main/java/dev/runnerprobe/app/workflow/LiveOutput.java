package dev.runnerprobe.app.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.engine.LiveLog;
import dev.runnerprobe.text.Escape;
import java.io.PrintStream;
import java.util.List;

/** Prints jobs' output as it comes, each line after its job's name, as text. */
final class LiveOutput implements LiveLog {
  private final PrintStream stream;

  LiveOutput(PrintStream stream) {
    this.stream = stream;
  }

  @Override
  public void write(String job, List<String> lines) {
    String lead = "[" + safe(job) + "] ";
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      text.append(lead).append(safe(line)).append('\n');
    }
    byte[] bytes = text.toString().getBytes(UTF_8);
    stream.write(bytes, 0, bytes.length);
  }

  /**
   * After the lead, {@code ::} starts no command. Most lines need no escaping, and there may be
   * millions.
   */
  private static String safe(String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if ((c < ' ' && c != '\t')
          || (c >= 0x7f && c < 0xa0)
          || (c >= 0x2028 && c <= 0x2069)
          || (c == '#' && line.startsWith("##[", i))) {
        return Escape.terminal(line);
      }
    }
    return line;
  }
}
