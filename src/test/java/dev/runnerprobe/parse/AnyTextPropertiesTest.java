package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.runnerprobe.facts.Machine;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

@Tag("slow")
class AnyTextPropertiesTest {
  /** Far above what any of these takes: it only turns a hang into a failure. */
  private static final Duration HANG = Duration.ofSeconds(60);

  private static final List<String> TEXTS = Outputs.NAMES.stream().map(Outputs::text).toList();

  @Provide
  Arbitrary<String> outputs() {
    return Arbitraries.of(Outputs.NAMES);
  }

  /** Pieces of real formats among noise reach deeper than noise alone. */
  @Provide
  Arbitrary<String> scraps() {
    Arbitrary<String> piece =
        Arbitraries.of(TEXTS)
            .flatMap(
                text ->
                    Arbitraries.integers()
                        .between(0, text.length())
                        .withDistribution(net.jqwik.api.RandomDistribution.uniform())
                        .list()
                        .ofSize(2)
                        .map(ends -> text.substring(Collections.min(ends), Collections.max(ends))));
    Arbitrary<String> noise =
        Arbitraries.oneOf(
            Arbitraries.of(TEXTS),
            Arbitraries.strings().ofMaxLength(20),
            Arbitraries.of("\n", "|", "***", ",", "9".repeat(30), "\u001b[", "##[group]Run x\n"));
    return Arbitraries.oneOf(piece, noise).list().ofMaxSize(8).map(parts -> String.join("", parts));
  }

  @Property(seed = "20261225", tries = 1500)
  void noTextMakesAParserThrowOrHang(@ForAll("scraps") String text) {
    assertTimeoutPreemptively(HANG, () -> MachineReader.read(text));
  }

  @Property(seed = "20261225", tries = 500)
  void noNumberIsTooLargeForAParser(
      @ForAll("outputs") String name, @ForAll @IntRange(max = 99) int number) {
    String text = Outputs.text(name).replace(Integer.toString(number), "9".repeat(21));
    assertTimeoutPreemptively(HANG, () -> MachineReader.read(text));
  }

  @Property(seed = "20261225", tries = 40)
  void aLongRunOfOneScrapDoesNotHangAParser(@ForAll("outputs") String name, @ForAll long seed) {
    Random random = new Random(seed);
    String text = Outputs.text(name);
    int at = random.nextInt(text.length());
    String scrap = text.substring(at, Math.min(text.length(), at + 1 + random.nextInt(30)));
    String swollen =
        text.substring(0, at) + scrap.repeat(200_000 / scrap.length()) + text.substring(at);
    assertTimeoutPreemptively(HANG, () -> MachineReader.read(swollen));
  }

  @Property(seed = "20261225", tries = 2000)
  void aWrappedAndCutOutputSaysNothingThatTheWholeDoesNot(
      @ForAll("outputs") String name,
      @ForAll @IntRange(min = 44, max = 200) int width,
      @ForAll boolean atSpaces,
      @ForAll long seed) {
    String text = Outputs.text(name);
    String changed = atSpaces ? Pastes.wrapped(text, width) : Pastes.folded(text, width);
    // Without a last line break: a cut right after a wrap's own would leave no trace at all.
    String cut = changed.substring(0, new Random(seed).nextInt(changed.length())).stripTrailing();
    Machine part = MachineReader.read(cut);
    assertThat(Pastes.falsehoods(part, Outputs.machine(name), false)).isEmpty();
  }
}
