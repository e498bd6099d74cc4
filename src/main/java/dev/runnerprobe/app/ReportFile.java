package dev.runnerprobe.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a report where a job's later steps can open it. Of a container's files they see only the
 * workspace, and under another name, so there the path is relative.
 *
 * @param folder where a new file goes. It gets no subfolder, which root would own and the runner
 *     could not clear
 */
record ReportFile(Path workspace, Path folder, boolean onHost) {

  /** The path of the saved file if that will do, else of a new one. */
  String holding(Report report, @Nullable String saved) {
    byte[] json = ReportJson.write(report).getBytes(UTF_8);
    Path file = saved == null ? null : workspace.resolve(saved).normalize();
    if (file == null || !(onHost || file.startsWith(workspace)) || !holds(file, json)) {
      file = create(json);
    }
    return (onHost ? file : workspace.relativize(file)).toString();
  }

  private static boolean holds(Path file, byte[] json) {
    try {
      return Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), json);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** An earlier step's report stays as it is. */
  private Path create(byte[] json) {
    for (int n = 1; ; n++) {
      Path file = folder.resolve("runnerprobe-report" + (n == 1 ? "" : "-" + n) + ".json");
      try {
        return Files.write(file, json, StandardOpenOption.CREATE_NEW);
      } catch (FileAlreadyExistsException taken) {
        // The next number is tried.
      } catch (IOException e) {
        throw InputException.cannot("write", file, e);
      }
    }
  }
}
