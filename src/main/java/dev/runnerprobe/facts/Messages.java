package dev.runnerprobe.facts;

import java.util.ArrayList;
import java.util.List;

/** Reads single lines for the errors of CUDA and of NVIDIA's tools. */
public final class Messages {
  private Messages() {}

  public static List<Symptom> in(String line) {
    List<Symptom> found = new ArrayList<>();
    for (Phrases phrases : List.of(SmiErrors.PHRASES, CudaErrors.PHRASES)) {
      phrases.read(line, (kind, evidence) -> found.add(new Symptom(kind, evidence)));
    }
    return found;
  }
}
