package dev.runnerprobe.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** act drops what it has not yet read when a step fails, so such a step's shell must linger. */
public final class Linger {
  private Linger() {}

  /** The flags for act. They name a file that this writes in the folder. */
  public static List<String> flags(Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("linger.sh"),
            """
            # A step that only starts another bash in its place leaves the waiting to that one.
            [[ -f $0 && $(<"$0") =~ ^[[:space:]]*exec\\ bash ]] || unset BASH_ENV
            trap '[ $? = 0 ] || read -r -t 0.5 <> <(:) || true' EXIT
            """);
    return List.of("--env", "BASH_ENV=" + script);
  }
}
