package dev.runnerprobe.finding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.advice.SymptomRules;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.testing.ManualPage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FindingsPageTest {

  @Test
  void thePageListsEveryFinding() throws IOException {
    ManualPage.of("reference/findings.md")
        .checkTables(
            "| Id | Severity | Meaning |",
            Stream.of(FindingKind.Subject.values()).map(FindingsPageTest::rows));
  }

  private static Stream<List<String>> rows(FindingKind.Subject subject) {
    return Stream.of(FindingKind.values())
        .filter(kind -> kind.subject() == subject)
        .map(kind -> List.of("`" + kind.id() + "`", kind.severity().id(), kind.meaning()));
  }

  @ParameterizedTest
  @EnumSource(Symptom.Kind.class)
  void everySymptomIsExplained(Symptom.Kind kind) {
    Finding finding = SymptomRules.finding(Machine.UNKNOWN, new Symptom(kind, "a line"));
    assertThat(FindingKind.configurableIds()).contains(finding.id());
    assertThat(finding.message().equals("nvidia-smi failed."))
        .isEqualTo(kind == Symptom.Kind.SMI_FAILED);
  }
}
