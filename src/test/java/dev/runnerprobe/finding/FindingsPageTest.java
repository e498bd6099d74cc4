package dev.runnerprobe.finding;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.advice.SymptomRules;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.testing.Golden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FindingsPageTest {
  private static final String HEADING = "| Id | Severity | Meaning |\n|---|---|---|\n";

  @Test
  void thePageListsEveryFinding() throws IOException {
    Path page = Path.of("docs/findings.md");
    String text = Files.readString(page);
    String rows =
        Stream.of(FindingKind.values())
            .map(
                kind ->
                    "| `%s` | %s | %s |\n"
                        .formatted(kind.id(), kind.severity().id(), kind.meaning()))
            .collect(joining());
    Golden.check(page, text.substring(0, text.indexOf(HEADING)) + HEADING + rows);
  }

  @ParameterizedTest
  @EnumSource(Symptom.Kind.class)
  void everySymptomIsExplained(Symptom.Kind kind) {
    Finding finding = SymptomRules.finding(Machine.UNKNOWN, new Symptom(kind, "a line"));
    assertThat(FindingIds.all()).contains(finding.id());
    assertThat(finding.message().equals("nvidia-smi failed."))
        .isEqualTo(kind == Symptom.Kind.SMI_FAILED);
  }
}
