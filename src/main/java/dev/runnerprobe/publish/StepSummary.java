package dev.runnerprobe.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Format;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.Escape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Markdown for a step's summary. */
public final class StepSummary {
  /** GitHub drops a larger summary whole. */
  private static final int LIMIT_BYTES = 1 << 20;

  private static final int RESERVE = 1000;
  private static final String NOTICE =
      "\n\n_Cut to fit a step summary. The file in the output `report` has everything._\n";

  private StepSummary() {}

  /** The annotations about the step, then as much of the report as fits. */
  public static String of(List<Annotation> stepAnnotations, @Nullable Result report) {
    String lead =
        stepAnnotations.stream()
            .map(
                annotation ->
                    "> **runnerprobe:** " + Escape.markdown(annotation.message()) + "\n\n")
            .collect(joining());
    String text = lead + (report == null ? "" : Format.MARKDOWN.render(report));
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= LIMIT_BYTES) {
      return text;
    }
    String head = new String(bytes, 0, LIMIT_BYTES - RESERVE, UTF_8);
    String kept = head.substring(0, Math.max(0, head.lastIndexOf('\n')));
    return kept + CommentBody.closers(kept) + NOTICE;
  }
}
