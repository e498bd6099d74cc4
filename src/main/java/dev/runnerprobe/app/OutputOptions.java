package dev.runnerprobe.app;

import dev.runnerprobe.render.Format;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The flags that say where a report goes.
 *
 * @param output a file to write in place of standard output
 * @param save a file to write JSON to, as well
 * @param comment the number of an issue or a pull request
 */
public record OutputOptions(
    Format format,
    @Nullable Path output,
    @Nullable Path save,
    @Nullable Integer comment,
    @Nullable String commentKey,
    FailOn failOn) {
  /** No flag given. */
  public static final OutputOptions NONE =
      new OutputOptions(Format.TEXT, null, null, null, null, FailOn.ERROR);
}
