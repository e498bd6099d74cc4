package dev.runnerprobe.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
  private static YamlNode parse(String text) {
    return Yaml.parse("a.yml", Decoding.text(text.getBytes(UTF_8)));
  }

  private static void assertRefused(String text, String... parts) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(parts);
  }

  @Test
  void scalarsStayAsTypedAndKnowTheirPlace() {
    YamlNode root = parse("on: 12.10\nb: 'null'\nc: ~\n");
    assertThat(root.get("on"))
        .isEqualTo(new YamlNode.Scalar(new Position("a.yml", 1, 5), "12.10", false));
    assertThat(root.get("b"))
        .isEqualTo(new YamlNode.Scalar(new Position("a.yml", 2, 4), "null", true));
    assertThat(root.get("c")).isInstanceOf(YamlNode.Null.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "# nothing\n", "---\n", "\uFEFF"})
  void anEmptyFileIsNull(String text) {
    assertThat(parse(text)).isInstanceOf(YamlNode.Null.class);
  }

  @Test
  void ownKeysOutrankMergesAndEarlierMergesOutrankLaterOnes() {
    YamlNode merged =
        parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}").get("c");
    assertThat(merged.asEntries("c"))
        .extracting(entry -> entry.key() + entry.value().asText("it"))
        .containsExactly("x3", "y1", "z2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\n\t\"a\":\t\"x/y\"\n}",
        "{\"a\":\"x\\/y\",} // note",
        "{a: x/y}",
        "\uFEFFa: x/y\r\n",
        "---\na: x/y\n---\n",
        "a: !custom x/y",
        "a: x/y\t# note\n",
        "a: x/y\t\n",
        "a:\tx/y\n",
        "a: 'x/y'\t# note\n",
        "b:\t\n  - 1\n\t\na: x/y\n",
        "\t# note\na: x/y\n"
      })
  void readsFilesAsPeopleSaveThem(String text) {
    assertThat(parse(text).get("a").asText("a")).isEqualTo("x/y");
  }

  @Test
  void readsEmojiWhereverTheParsersBufferEnds() {
    for (String pad : List.of("", "x")) {
      String value = pad + "🚀".repeat(3000);
      assertThat(parse("a: " + value).get("a").asText("a")).isEqualTo(value);
    }
  }

  @Test
  void mistakesAreRefusedWithTheirPlace() {
    assertRefused("a: 1\nb: 2\na: 3", "a.yml:3:1", "\"a\" is repeated", "line 1");
    assertRefused("{\"a\": 1,\n\"a\": 2}", "a.yml:2:1", "repeated");
    assertRefused("a:\n\tb: 1", "a.yml:2:1", "tab");
    assertRefused("a: b: c", "a.yml:1:5", "quote");
    assertRefused("a:\n    b: 1\n  c: 2", "a.yml:3:3", "indentation");
    assertRefused("a: 'open\nb: 1", "quoted scalar from line 1");
    assertRefused("a: *gone", "a.yml:1:4", "undefined alias gone");
    assertRefused("a: 1\n---\nb: 2", "a.yml:3:1", "second YAML document");
    assertRefused("a: 1\nb: \0", "a.yml:2:4", "U+0000");
    assertRefused("a: {{ b }}", "a key must be a single value");
    assertRefused("<<: 1", "must be a mapping");
    assertRefused("a: \"\\UFFFFFFFF\"", "not valid YAML");
  }

  @Test
  void brokenJsonIsExplainedAsJson() {
    assertThatThrownBy(() -> Yaml.parse("a.json", "[\n\t{\"a\": 1}\n"))
        .hasMessageStartingWith("a.json:3:1: not valid JSON")
        .hasMessageNotContaining("Source");
  }

  @Test
  void manyAliasesAreOrdinary() {
    assertThat(parse("- &a [1, 2]\n" + "- *a\n".repeat(5000)).asList("it")).hasSize(5001);
  }

  @Test
  void eachLimitIsNamedInItsRefusal() {
    assertRefused("#".repeat(5 << 20), "limit of 4 MiB");
    assertRefused("[".repeat(100_000), "limit of 100 levels");
    assertRefused("a: " + "[".repeat(100_000), "limit of 100 levels");
    assertRefused("a: &a [*a]", "&a contains its own alias");
    assertRefused("a: &a {<<: *a}", "&a contains its own alias");
    assertRefused(chain(30, 9), "limit of 5,000,000 values");
    assertRefused(chain(200, 1), "limit of 100 levels");
  }

  private static String chain(int links, int width) {
    return "- &a0 [x]\n"
        + IntStream.range(0, links)
            .mapToObj(i -> "- &a" + (i + 1) + " [" + ("*a" + i + ",").repeat(width) + "]\n")
            .collect(joining());
  }

  @Test
  void aSlashMayBeEscaped() {
    assertThat(Yaml.parse("a.yml", "path: \"a\\/b\"").get("path").asText("path")).isEqualTo("a/b");
  }

  @Test
  void anAnchorsNameMayHoldDotsAndSlashes() {
    YamlNode root = parse("a: &cu12.8 x\nb: &.ci/gpu y\nc: [*cu12.8, *.ci/gpu]");
    assertThat(((YamlNode.Sequence) root.get("c")).items())
        .extracting(item -> item.asText("it"))
        .containsExactly("x", "y");
    assertRefused("path: *.txt", "a.yml:1:", "alias");
  }

  @Test
  void aPlainValueInAFlowCollectionMayHoldQuestionMarks() {
    YamlNode root = parse("{why?: [v1.?, a?b?c, is it ?], z: 1}");
    assertThat(((YamlNode.Sequence) root.get("why?")).items())
        .extracting(item -> item.asText("it"))
        .containsExactly("v1.?", "a?b?c", "is it ?");
    assertThat(root.get("z").position().column()).isEqualTo(35);
  }
}
