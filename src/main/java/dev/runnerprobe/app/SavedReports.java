package dev.runnerprobe.app;

import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The report that {@code --save} would replace, and that of {@code --baseline}. */
public final class SavedReports {
  private final CommandContext context;
  private final @Nullable Path save;
  private final @Nullable Report atStart;

  /** Reads the file of {@code --save}. */
  public SavedReports(CommandContext context) {
    this.context = context;
    this.save = context.outputOptions().save();
    this.atStart = current();
  }

  /** What {@link #current} gave when this was made. */
  public @Nullable Report atStart() {
    return atStart;
  }

  /** The report in the file of {@code --save}; null where the file is new, or holds none. */
  public @Nullable Report current() {
    Path path = save == null ? null : context.workingFolder().resolve(save);
    try {
      return path != null && Files.isRegularFile(path)
          ? ReportJson.read(path, path.toString())
          : null;
    } catch (InputException noReport) {
      return null;
    }
  }

  public boolean savesTo(Path file) {
    return save != null && context.files().isSame(file, save);
  }

  /**
   * Null where {@code --save} is about to make the file.
   *
   * @throws InputException where it cannot be read
   */
  public @Nullable Report baseline(Path file) {
    context.files().input(file, "--save");
    Path path = context.workingFolder().resolve(file);
    if (savesTo(file) && !Files.exists(path)) {
      context.err().println(Escape.terminal("There is no " + file + " yet; this run makes it."));
      return null;
    }
    return savesTo(file) && atStart != null ? atStart : ReportJson.read(path, file.toString());
  }
}
