package dev.runnerprobe.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
class ProgressTest {
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private final PrintStream err = new PrintStream(shown, true, UTF_8);

  @Test
  @Timeout(60)
  void longWorkIsShownOnATerminalAloneAndThenErased() throws InterruptedException {
    Runnable elsewhere = new Progress(err, false, Run.CLOCK).during("in a log");
    Runnable done = new Progress(err, true, Run.CLOCK).during("reading a.whl");
    while (shown.size() == 0) {
      Thread.sleep(20);
    }
    done.run();
    elsewhere.run();
    assertThat(shown.toString(UTF_8)).matches("(\r\\[0s] reading a.whl)+\r {18}\r");
  }
}
