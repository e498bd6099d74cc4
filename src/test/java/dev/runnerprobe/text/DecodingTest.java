package dev.runnerprobe.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkChoosesTheEncodingAndIsDropped(String charset) {
    assertThat(Decoding.text("\ufeff8× H100 昇腾\r\n".getBytes(Charset.forName(charset))))
        .isEqualTo("8× H100 昇腾\r\n");
  }

  @Test
  void withoutAMarkItIsUtf8AndABadByteCostsOnlyItself() {
    assertThat(Decoding.text("昇腾".getBytes(UTF_8))).isEqualTo("昇腾");
    assertThat(Decoding.text(new byte[] {'a', (byte) 0xe9, 'b'})).isEqualTo("a\ufffdb");
    assertThat(Decoding.text(new byte[0])).isEmpty();
  }

  @Test
  void aFileAtTheLimitIsReadAndOneByteMoreIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "x".repeat(1 << 20));
    assertThat(Decoding.read(file, "a.log", 1).length()).isEqualTo(1 << 20);
    Files.writeString(file, "x", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> Decoding.read(file, "a.log", 1))
        .isInstanceOf(InputException.class)
        .hasMessage("a.log is over the limit of 1 MiB");
  }

  @Test
  void anUnreadableFileIsNamedAsTyped() {
    assertThatThrownBy(() -> Decoding.read(folder.resolve("none"), "a.log", 1))
        .isInstanceOf(InputException.class)
        .hasMessage("cannot read a.log: no such file or folder");
    assertThatThrownBy(() -> Decoding.read(folder, "logs", 1))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("cannot read logs: ");
  }
}
