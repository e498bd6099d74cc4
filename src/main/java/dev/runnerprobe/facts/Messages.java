package dev.runnerprobe.facts;

import dev.runnerprobe.text.Cues;
import java.util.ArrayList;
import java.util.List;

/** Reads single lines for the errors of CUDA and of NVIDIA's tools. */
public final class Messages {
  private static final Cues CUES = new Cues(List.of(SmiErrors.CUES, CudaErrors.CUES));

  private Messages() {}

  public static List<Symptom> in(String line) {
    if (CUES.in(line) == 0) {
      return List.of();
    }
    List<Symptom> found = new ArrayList<>();
    for (Phrases phrases : List.of(SmiErrors.PHRASES, CudaErrors.PHRASES)) {
      phrases.read(line, (kind, evidence) -> found.add(new Symptom(kind, evidence)));
    }
    return found;
  }
}
