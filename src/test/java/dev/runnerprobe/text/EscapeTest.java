package dev.runnerprobe.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EscapeTest {
  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "\u001b[2J",
            "\u009b",
            "\r",
            "\n",
            "\u202e",
            "\u2028",
            " ",
            ":",
            "::",
            "#",
            "##[",
            "[",
            "](",
            "`",
            "```",
            "\\",
            "@",
            "team",
            "1",
            "<",
            "!--",
            "|",
            "*",
            "://",
            "&")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property
  void terminalTextIsOneLineWithNoControlOrCommand(@ForAll("awkward") String text) {
    assertThat(Escape.terminal(text))
        .doesNotContainPattern("[\\p{Cc}\\u202e\\u2028]|##\\[|^\\s*::");
  }

  @Property
  void proseHasNoLiveMarkupMentionOrLink(@ForAll("awkward") String text) {
    String unescaped = Escape.markdown(text).replaceAll("\\\\\\p{Punct}", "~");
    assertThat(unescaped).doesNotContainPattern("[\\n`*\\[\\]|<\\\\]|[@#]\\w|://");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"NVIDIA H100 80GB HBM3", "sm_90 runs (13.3 does not)", "8× 昇腾 910B", "a::b"})
  void ordinaryTextIsLeftAlone(String text) {
    assertThat(Escape.terminal(text)).isEqualTo(text);
    assertThat(Escape.markdown(text)).isEqualTo(text);
    assertThat(Escape.code(text)).isEqualTo("`" + text + "`");
  }

  @ParameterizedTest
  @CsvSource({
    "@team, @^team",
    "#12, #^12",
    "GH-12, GH-^12",
    "www.a.test, www.^a.test",
    ":tada:, :^tada:",
    "&#64;a, &amp;#^64;a"
  })
  void referencesAreBrokenByAnInvisibleSpace(String text, String shown) {
    assertThat(Escape.markdown(text)).isEqualTo(shown.replace('^', '\u200b'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a`b", "a|b", "<!--", "@team", ""})
  void whatCouldEndACodeSpanIsSetAsProse(String text) {
    assertThat(Escape.code(text)).isEqualTo(Escape.markdown(text));
  }
}
