package dev.runnerprobe.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.testing.StoredZip;
import dev.runnerprobe.text.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogsTest {
  private static final String STAMP = "2026-03-03T08:15:42.1234567Z ";

  private final List<String> lines = new ArrayList<>();
  private final Logs.Sink sink =
      new Logs.Sink() {
        @Override
        public void line(Line line) {
          lines.add(line.text().strip() + (line.open() ? "…" : ""));
        }

        @Override
        public void end() {
          lines.add("end");
        }
      };

  private List<String> read(byte[] bytes) {
    Logs.read("a.log", new ByteArrayInputStream(bytes), sink, 1);
    return lines;
  }

  private List<String> job(String... log) {
    return read(
        Stream.of(log).map(line -> STAMP + line + "\r\n").collect(joining()).getBytes(UTF_8));
  }

  private static byte[] zip(int files, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < files; i++) {
        zip.putNextEntry(new ZipEntry(i + "_job.txt"));
        zip.write(text.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false"})
  void anyEncodingGivesTheSameLines(String charset, boolean mark) {
    String text = (mark ? "\ufeff" : "") + "one\r\n\r\ntwo\r\nthr";
    assertThat(read(text.getBytes(Charset.forName(charset))))
        .containsExactly("one", "two", "thr…", "end");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u001b", "^[", "\ufffd", ""})
  void theEchoedScriptIsNotOutput(String escape) {
    assertThat(
            job(
                "##[group]Run set -e",
                escape + "[36;1mnvcc: not found" + escape + "[0m",
                "shell: /usr/bin/bash -e {0}",
                "env:",
                "  A: b",
                "##[endgroup]",
                escape + "[32mreal" + escape + "[0m"))
        .containsExactly("real", "end");
  }

  @Test
  void giteasEchoHasNoColour() {
    assertThat(job("::group::Run {", "{", "echo no", "shell: bash {0}", "::endgroup::", "real"))
        .containsExactly("real", "end");
  }

  @Test
  void theEchoIsDroppedFromALogCopiedFromThePage() {
    assertThat(job("Run {", "  {", "  echo no", "  shell: bash {0}", "real"))
        .containsExactly("real", "end");
  }

  @Test
  void anExcerptThatStartsInsideTheEchoDropsIt() {
    assertThat(job("\u001b[36;1mecho no\u001b[0m", "real")).containsExactly("real", "end");
  }

  @Test
  void aJobsOwnGroupNamedRunIsOutput() {
    assertThat(job("##[group]Run the tool", "real", "##[endgroup]")).containsExactly("real", "end");
  }

  @Test
  void aByteOrderMarkMayOpenALaterLine() {
    assertThat(read(("a\n\ufeff" + STAMP + "b\n").getBytes(UTF_8)))
        .containsExactly("a", "b", "end");
  }

  @Test
  void eachFileOfAZipIsOneText() throws IOException {
    assertThat(read(zip(2, "\ufeff" + STAMP + "a\n"))).containsExactly("a", "end", "a", "end");
  }

  @Test
  void aZipThatWasStreamedWithNoCompressionIsRead() throws IOException {
    assertThat(read(StoredZip.of("a\n"))).containsExactly("a", "end");
  }

  @Test
  void gzipIsUnpacked() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write("a\n".getBytes(UTF_8));
    }
    assertThat(read(bytes.toByteArray())).containsExactly("a", "end");
  }

  @Test
  void aZipThatUnpacksPastTheLimitIsRefused() {
    assertThatThrownBy(() -> read(zip(3, "\n".repeat(400_000))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("a.log unpacks to more than the limit of 1 MiB");
  }

  @Test
  void aZipOfTooManyFilesIsRefused() {
    assertThatThrownBy(() -> read(zip(Logs.ENTRY_LIMIT + 1, "")))
        .hasMessageContaining("limit of 20000 files");
  }

  @Test
  void aCutZipIsRefused() {
    assertThatThrownBy(() -> read(Arrays.copyOf(zip(1, "some text\n"), 45)))
        .hasMessageContaining("cut short");
  }

  @Test
  void aLineOverTheLimitIsRefused() {
    assertThatThrownBy(() -> read(new byte[LineSplitter.LINE_LIMIT + 1]))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("a.log has a line over the limit of 4,000,000 characters");
  }
}
