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
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FindingsPageTest {
  private static final Pattern TABLE =
      Pattern.compile("(\\| Id \\| Severity \\| Meaning \\|\n\\|[-|]+\n)(?:\\|.*\n)*");

  @Test
  void thePageListsEveryFinding() throws IOException {
    Path page = Path.of("docs/findings.md");
    Iterator<FindingKind.Subject> subjects = List.of(FindingKind.Subject.values()).iterator();
    String text =
        TABLE
            .matcher(Files.readString(page))
            .replaceAll(table -> Matcher.quoteReplacement(table.group(1) + rows(subjects.next())));
    assertThat(subjects).as("subjects with no table").isExhausted();
    Golden.check(page, text);
  }

  private static String rows(FindingKind.Subject subject) {
    return Stream.of(FindingKind.values())
        .filter(kind -> kind.subject() == subject)
        .map(
            kind ->
                "| `%s` | %s | %s |\n".formatted(kind.id(), kind.severity().id(), kind.meaning()))
        .collect(joining());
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
