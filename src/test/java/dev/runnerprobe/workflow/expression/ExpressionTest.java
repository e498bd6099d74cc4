package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private static Value evaluate(String text, Value.Obj contexts) {
    return Evaluator.evaluate(
        ExpressionParser.parse(text, List.copyOf(contexts.entries().keySet())), contexts);
  }

  @Test
  void passesEveryCaseOfGithubsOwnSuite() throws IOException {
    List<JsonNode> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(Shared.file("expressions"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        new ObjectMapper().readTree(file.toFile()).forEach(group -> group.forEach(cases::add));
      }
    }
    assertThat(cases).hasSize(1020);
    assertThat(
            cases.stream()
                .filter(each -> !outcome(each).equals(expected(each)))
                .map(
                    each ->
                        each.get("expr") + " gave " + outcome(each) + ", not " + expected(each)))
        .isEmpty();
  }

  private static String expected(JsonNode each) {
    if (each.has("err")) {
      return each.at("/err/kind").asText().equals("evaluation") ? "fails" : "is refused";
    }
    return JsonValues.write(JsonValues.parse(each.at("/result/value").toString()));
  }

  private static String outcome(JsonNode each) {
    Value.Obj contexts =
        (Value.Obj) JsonValues.parse(each.has("contexts") ? each.get("contexts").toString() : "{}");
    Expression expression;
    try {
      expression =
          ExpressionParser.parse(
              each.get("expr").asText(), List.copyOf(contexts.entries().keySet()));
    } catch (ExpressionException e) {
      return "is refused";
    }
    try {
      return JsonValues.write(Evaluator.evaluate(expression, contexts));
    } catch (ExpressionException e) {
      return "fails";
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      known.NAME == 'h100' && 'a' || 'b'              ; "a"
      format('{{{0}}}-{1}', 12.10, null)              ; "{12.1}-"
      join(fromJSON('[{"a":1},{"a":2},{}]').*.a, '+') ; "1+2"
      '0x10' == 16 && '' == false && 'a' < 'B'        ; true
      case(1 > 2, 'x', contains('ABC', 'b'), 'y', 'z'); "y"
      false && later.x                                ; false
      !(later.x && false)                             ; true
      !(later.x || 'default')                         ; false
      later.x || 'default'                            ; unknown
      later.x == later.x                              ; unknown
      later.x && fromJSON('')                         ; unknown
      format('{0}', later.x)                          ; unknown
      hashFiles('a') != ''                            ; unknown
      success()                                       ; unknown
      always()                                        ; true
      """)
  void evaluatesWhatIsKnownAndGuessesNothing(String text, String expected) {
    Value value =
        evaluate(
            text,
            new Value.Obj(
                Map.of("known", JsonValues.parse("{\"name\": \"H100\"}"), "later", UNKNOWN),
                false));
    assertThat(value.isKnown() ? JsonValues.write(value) : "unknown").isEqualTo(expected);
  }

  @Test
  void hugeExpressionsAreRefusedAndNotRun() {
    Value.Obj none = new Value.Obj(Map.of(), false);
    for (String text :
        List.of(
            "(".repeat(9000) + "1" + ")".repeat(9000),
            "!".repeat(20_000) + "1",
            "1" + "==1".repeat(6000),
            "'" + "a".repeat(21_000) + "'")) {
      assertThatThrownBy(() -> evaluate(text, none))
          .isInstanceOf(ExpressionException.class)
          .hasMessageContaining("limit");
    }
  }
}
