package dev.runnerprobe.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {
  @ParameterizedTest
  @CsvSource({"12.9, 12.10", "2.9, 2.38", "535.54.03, 535.104.05", "9.0, 10.0", "13, 13.0.1"})
  void partsCompareAsNumbers(String low, String high) {
    assertThat(Version.of(high).isAbove(Version.of(low))).isTrue();
    assertThat(Version.of(low).atLeast(Version.of(high))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"13, 13.0.0", "535.104.05, 535.104.5"})
  void zerosDoNotCountButArePrintedAsWritten(String one, String other) {
    Version version = Version.of(one);
    assertThat(version)
        .isEqualTo(Version.of(other))
        .hasSameHashCodeAs(Version.of(other))
        .hasToString(one);
    assertThat(version.atLeast(Version.of(other))).isTrue();
    assertThat(version.isAbove(Version.of(other))).isFalse();
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.NullAndEmptySource
  @ValueSource(strings = {"N/A", "5***.1", "12.", ".8", "12..8", "-1", "12.8 ", "99999999999.0"})
  void otherTextIsNoVersion(String text) {
    assertThat(Version.parse(text)).isNull();
  }

  @Test
  void majorAndMinorStandAlone() {
    assertThat(Version.of("12.8.93").majorMinor()).hasToString("12.8");
    assertThat(Version.of("13").majorMinor()).hasToString("13.0");
    assertThat(Version.of("13").length()).isOne();
  }
}
