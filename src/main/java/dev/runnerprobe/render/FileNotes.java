package dev.runnerprobe.render;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.text.Escape;
import java.util.List;

/** Findings on files, in each form. */
final class FileNotes {
  private FileNotes() {}

  static void write(List<FileNote> notes, Page page) {
    for (FileNote note : notes) {
      page.gap();
      page.finding(
          note.severity(),
          place(note) + ": " + note.message() + " [" + note.id() + "]",
          note.evidence(),
          note.fix());
    }
  }

  static String markdown(List<FileNote> notes) {
    return notes.stream()
        .map(
            note ->
                "- "
                    + MarkdownReport.status(note.severity())
                    + " "
                    + Escape.code(place(note))
                    + " "
                    + Escape.code(note.id())
                    + ": "
                    + Escape.markdown(note.message())
                    + (note.evidence() == null
                        ? ""
                        : "\n  - Seen: " + Escape.markdown(note.evidence()))
                    + (note.fix() == null ? "" : "\n  - Fix: " + Escape.markdown(note.fix())))
        .collect(joining("\n"));
  }

  static String place(FileNote note) {
    return note.file() + ":" + note.line() + ":" + note.column();
  }
}
