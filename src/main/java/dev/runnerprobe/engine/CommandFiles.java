package dev.runnerprobe.engine;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.workflow.EnvFileFormat;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The files through which one step passes values to later ones. */
final class CommandFiles {
  private static final String ENV = "GITHUB_ENV";
  private static final String OUTPUT = "GITHUB_OUTPUT";
  private static final String PATH = "GITHUB_PATH";
  private static final String STATE = "GITHUB_STATE";
  private static final String SUMMARY = "GITHUB_STEP_SUMMARY";
  private static final List<String> ALL = List.of(PATH, ENV, SUMMARY, STATE, OUTPUT);
  private static final int LIMIT = 16 << 20;

  /** GitHub's limit. */
  private static final int SUMMARY_LIMIT = 1 << 20;

  private final String stem;
  private final File folder;

  /** The files' names start with this path. */
  CommandFiles(Path stem) {
    this.stem = stem + "_";
    this.folder = stem.toFile().getParentFile();
  }

  /** Each file's path, by its variable. */
  Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    ALL.forEach(name -> variables.put(name, stem + name));
    return variables;
  }

  /** An earlier step may have emptied the temporary folder. */
  void create() throws IOException {
    folder.mkdirs();
    for (String name : ALL) {
      new FileOutputStream(stem + name).close();
    }
  }

  /**
   * Takes over what the step wrote. A file that cannot be read fails the step, and the others still
   * count.
   */
  void collect(JobState job, StepState step) {
    for (String name : ALL) {
      File file = new File(stem + name);
      try {
        if (file.length() > 0 && file.isFile()) {
          collect(name, file, job, step);
        }
      } catch (IOException | StepFault e) {
        String message =
            e instanceof StepFault
                ? String.valueOf(e.getMessage())
                : name + " cannot be read: " + e.getMessage();
        job.log().error(message);
        step.fail(message);
      }
    }
  }

  private static void collect(String name, File file, JobState job, StepState step)
      throws IOException {
    long size = file.length();
    if (name.equals(SUMMARY) && size > SUMMARY_LIMIT) {
      job.log()
          .error(
              "the step's summary is left out: it has "
                  + (size + 1023) / 1024
                  + " KiB, and GitHub takes 1024");
      return;
    }
    if (size > LIMIT) {
      throw new StepFault(name + " has over 16 MiB; pass large values in a file of your own");
    }
    String text;
    try (InputStream in = new FileInputStream(file)) {
      text = Decoding.text(in.readNBytes((int) size));
    }
    switch (name) {
      case PATH -> text.lines().forEach(job::addPath);
      case SUMMARY -> job.addSummary(text);
      case ENV -> readPairs(name, text, job::export);
      default -> readPairs(name, text, (name.equals(OUTPUT) ? step.outputs() : step.saved())::put);
    }
  }

  private static void readPairs(String name, String text, BiConsumer<String, String> taker) {
    Optional<String> fault = EnvFileFormat.read(name, text, taker);
    if (fault.isPresent()) {
      throw new StepFault(fault.get());
    }
  }
}
