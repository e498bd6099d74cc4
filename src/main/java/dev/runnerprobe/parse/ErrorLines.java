package dev.runnerprobe.parse;

import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.log.KeywordFilter;
import dev.runnerprobe.parse.draft.SymptomPatterns;
import dev.runnerprobe.parse.tools.CudaErrorParser;
import dev.runnerprobe.parse.tools.SmiErrors;
import java.util.ArrayList;
import java.util.List;

/** Reads single lines for the errors of CUDA and of NVIDIA's tools. */
public final class ErrorLines {
  private static final KeywordFilter KEYWORDS =
      new KeywordFilter(List.of(SmiErrors.KEYWORDS, CudaErrorParser.KEYWORDS));

  private ErrorLines() {}

  public static List<Symptom> in(String line) {
    if (KEYWORDS.in(line) == 0) {
      return List.of();
    }
    List<Symptom> found = new ArrayList<>();
    for (SymptomPatterns phrases : List.of(SmiErrors.PHRASES, CudaErrorParser.PHRASES)) {
      phrases.read(line, (kind, evidence) -> found.add(new Symptom(kind, evidence)));
    }
    return found;
  }
}
