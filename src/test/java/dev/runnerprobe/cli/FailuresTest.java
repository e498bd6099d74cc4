package dev.runnerprobe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void anUnexpectedFailureIsOneLineThatNamesItsPlace() {
    assertThat(Failures.unexpected(new IllegalStateException(new StackOverflowError())))
        .matches("internal error; .*StackOverflowError in FailuresTest.java:\\d+");
  }
}
