package dev.runnerprobe.app.action;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a report where a job's later steps can open it. Of a container's files they see only the
 * workspace, and under another name, so there the path is relative.
 *
 * @param folder where a new file goes
 */
record ReportFile(CommandContext context, Path folder, boolean onHost) {
  /** The path of the saved file if that will do, else of a new one. */
  String holding(Result report, @Nullable String saved) {
    Path workspace = context.workingFolder();
    String json = ReportJson.write(report.toReport());
    Path file = saved == null ? null : workspace.resolve(saved).normalize();
    if (file == null || !(onHost || file.startsWith(workspace)) || !holds(file, json)) {
      file = create(json);
    }
    return (onHost ? file : workspace.relativize(file)).toString();
  }

  private static boolean holds(Path file, String json) {
    try {
      return Files.isRegularFile(file) && Files.readString(file).equals(json);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** An earlier step's report stays as it is. */
  private Path create(String json) {
    Path file = folder.resolve("runnerprobe-report.json");
    for (int n = 2; Files.exists(file, LinkOption.NOFOLLOW_LINKS); n++) {
      file = folder.resolve("runnerprobe-report-" + n + ".json");
    }
    try {
      context.outputFile(file).write(json);
      return file;
    } catch (IOException e) {
      throw InputException.cannot("write", file, e);
    }
  }
}
