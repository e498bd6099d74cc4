package dev.runnerprobe.probe;

import dev.runnerprobe.text.Decoding;
import java.util.List;

/** The one script that every transport runs. */
public final class ProbeScript {
  private static final List<String> EMBEDDED = List.of("kernel.ptx", "canary.py", "canary.c");

  private ProbeScript() {}

  /** A whole script for {@code bash -s}, which prints one transcript. */
  public static String text(boolean canary) {
    return functions() + "\nRUNNERPROBE_CANARY=" + canary + " runnerprobe\n";
  }

  /** Whether this output holds the start of a transcript. */
  public static boolean hasStartedIn(String output) {
    return output.contains("runnerprobe-transcript ");
  }

  /** The script's definitions. Calling the shell function {@code runnerprobe} runs them. */
  static String functions() {
    String script = Decoding.resource(ProbeScript.class, "probe.sh");
    for (String name : EMBEDDED) {
      String source = Decoding.resource(ProbeScript.class, name);
      script = script.replace("@" + name + "@", source.replace("'", "'\\''"));
    }
    return script.substring(script.indexOf('\n') + 1);
  }
}
