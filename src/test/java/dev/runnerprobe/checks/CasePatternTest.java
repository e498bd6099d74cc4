package dev.runnerprobe.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.checks.CasePattern.Search;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.text.TimeLimit;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CasePatternTest {
  private static final String PATTERNS =
      """
      ^a$ a$ ^b a.b a\\sb a\\Sb [^]b []a a{2} a{,2} {"a": } a] [[a] [a&&b] [\\w-.]+$ [.-\\w] [a-c-e] [+--]
      \\a \\e \\h \\p{L} \\Qa \\A \\z \\v \\x41 \\u00e9 \\cJ \\0 [\\b] \\/ \\- É \\d+\\.\\d \\bb\\b [\\s\\S]b [^\\s]
      a(?=b) a(?!b) (?<=a)b (?<!a)b (a)\\1 (?<my_a>a)\\k<my_a> \\k (?:a|b){2,}? [$] \\$ [\\]] [a\\-z] # \\xZ
      """;
  private static final List<String> TEXTS =
      List.of(
          "a",
          "a\n",
          "a\nb",
          "aa",
          "ab",
          "a b",
          "a\u00a0b",
          "a\u0085b",
          "a\rb",
          "{\"a\": 1}",
          "a{,2}",
          "a]",
          "[",
          "&",
          "-",
          ",",
          "p{L}",
          "Qa",
          "z",
          "h",
          "e",
          "\u000b",
          "é",
          "\0",
          "\b",
          "/",
          "1.5",
          "k",
          "$",
          "#",
          "xZ");

  private static Search search(String pattern, String text) {
    return CasePattern.of(new YamlNode.Scalar(new Position("f", 1, 1), pattern, true))
        .in(text, TimeLimit.NONE);
  }

  @Test
  void agreesWithJavaScript(@TempDir Path folder) throws Exception {
    List<String> patterns = List.of(PATTERNS.strip().split("\\s+"));
    ObjectMapper json = new ObjectMapper();
    String script =
        "console.log(JSON.stringify(%s.map(p => %s.map(t => new RegExp(p, 'i').test(t)))))"
            .formatted(json.writeValueAsString(patterns), json.writeValueAsString(TEXTS));
    String answer =
        new Subprocess(List.of(Programs.require("node").toString()), folder, System.getenv())
            .run(script, Duration.ofMinutes(1))
            .out();
    boolean[][] expected = json.readValue(answer, boolean[][].class);
    for (int p = 0; p < patterns.size(); p++) {
      for (int t = 0; t < TEXTS.size(); t++) {
        assertThat(search(patterns.get(p), TEXTS.get(t)) instanceof Search.Found)
            .as("/%s/ on %s", patterns.get(p), json.writeValueAsString(TEXTS.get(t)))
            .isEqualTo(expected[p][t]);
      }
    }
  }

  @Test
  void whatBacktracksWithoutEndIsStillAnswered() {
    assertThat(search("^(.*a){25}x", "a".repeat(80))).isEqualTo(new Search.Absent());
    assertThat(search("start(.|\\n)*end", "start" + "text\n".repeat(100_000) + "end"))
        .isEqualTo(new Search.Found(0));
  }

  @Test
  void whatNoEngineCanAnswerIsAbandoned() {
    assertThat(search("^(?=a)(.*a){25}x", "a".repeat(80))).isEqualTo(new Search.Abandoned());
  }
}
