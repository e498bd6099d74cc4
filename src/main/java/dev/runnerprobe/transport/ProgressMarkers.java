package dev.runnerprobe.transport;

import java.io.OutputStream;

/** Takes a script's output as it comes, and announces the lines that have a progress message. */
final class ProgressMarkers extends OutputStream {
  /** A longer line is a step's output, and is not kept. */
  private static final int LONGEST = 100;

  private final StringBuilder line = new StringBuilder();
  private final String target;
  private final RemoteScript script;
  private final Progress progress;

  ProgressMarkers(String target, RemoteScript script, Progress progress) {
    this.target = target;
    this.script = script;
    this.progress = progress;
  }

  @Override
  public void write(int octet) {
    if (octet == '\n') {
      String words = script.markers().get(line.toString());
      if (words != null) {
        progress.event(target, words);
      }
      line.setLength(0);
    } else if (line.length() < LONGEST) {
      line.append((char) octet);
    }
  }
}
