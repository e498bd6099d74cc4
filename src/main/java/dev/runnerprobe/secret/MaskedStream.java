package dev.runnerprobe.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** A standard stream that masks each line before it is printed. */
public final class MaskedStream extends PrintStream {
  private final PrintStream target;

  public MaskedStream(PrintStream target, Masks masks) {
    super(new Lines(target, masks), false, UTF_8);
    this.target = target;
  }

  /**
   * Prints a report or a workflow command whose values were masked one by one. Masking it as text
   * could break its syntax.
   */
  public void printMasked(String text) {
    flush();
    target.print(text);
    target.flush();
  }

  @Override
  public boolean checkError() {
    flush();
    return target.checkError();
  }

  /** Holds text back until its line ends, so that no secret is split between two writes. */
  private static final class Lines extends OutputStream {
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final PrintStream target;
    private final Masks masks;

    Lines(PrintStream target, Masks masks) {
      this.target = target;
      this.masks = masks;
    }

    @Override
    public void write(int octet) {
      write(new byte[] {(byte) octet}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
      pending.write(bytes, from, count);
      if (count > 0 && bytes[from + count - 1] == '\n') {
        flush();
      }
    }

    @Override
    public void flush() {
      byte[] masked = masks.apply(pending.toString(UTF_8)).getBytes(UTF_8);
      pending.reset();
      target.write(masked, 0, masked.length);
      target.flush();
    }
  }
}
