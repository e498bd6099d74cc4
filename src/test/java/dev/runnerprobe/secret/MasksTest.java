package dev.runnerprobe.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
  private static final String BODY =
      "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

  /** In a sample, {@code <n>} represents so many letters and digits. */
  private static final String SAMPLES =
      """
      a ghp_<36>, ghs_<36>.<20>.<20> b             | a ***, *** b
      github_pat_<22>_<59>                         | ***
      glpat-<20> hf_<34> nvapi-<64>                | *** *** ***
      AKIAABCDEFGHIJKLMNOP AIza<35> dckr_pat_<27>  | *** *** ***
      npm_<36> pypi-AgE<60> AKCp<69>               | *** *** ***
      sk-ant-<95> sk-<20>T3BlbkFJ<20>              | *** ***
      xoxb-1234567890-<24> hvs.<95>                | *** ***
      https://hooks.slack.com/services/<44>        | https://hooks.slack.com/services/***
      tskey-auth-<12>-<20> eyJ<20>.eyJ<40>.<43>    | *** ***
      AGE-SECRET-KEY-1QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7LQPZRY9X8GF2TVDW0S3JN54KHCE | ***
      https://me:s3cret@host/simple                | https://me:***@host/simple
      > Authorization: Basic dXNlcjpwYXNz          | > Authorization: Basic ***
      Authorization: token <20>                    | Authorization: token ***
      + echo '::add-mask::two words'               | + echo '::add-mask::***'
      HF_TOKEN=$HF_TOKEN hf_hub_download ghp_short | HF_TOKEN=$HF_TOKEN hf_hub_download ghp_short
      ssh://me@host:22 http://host:80/a@b          | ssh://me@host:22 http://host:80/a@b
      """;

  private static List<String> column(int index) {
    return SAMPLES
        .lines()
        .map(
            row ->
                Pattern.compile("<(\\d+)>")
                    .matcher(row.split("\\|")[index].strip())
                    .replaceAll(
                        count -> "aB3".repeat(40).substring(0, Integer.parseInt(count.group(1)))))
        .toList();
  }

  @Test
  void masksWellKnownFormats() {
    assertThat(new Masks().apply(column(0))).containsExactlyElementsOf(column(1));
    assertThat(SecretFormat.ALL)
        .allMatch(
            format ->
                Pattern.compile(format.before() + format.secret())
                    .matcher(String.join("\n", column(0)))
                    .find());
  }

  @Test
  void sedMasksThemAlike(@TempDir Path folder) throws Exception {
    Subprocess sed =
        new Subprocess(
            List.of(Programs.require("sed").toString(), "-E", SecretFormat.sedScript()),
            folder,
            Map.of());
    assertThat(sed.run(String.join("\n", column(0)), Duration.ofMinutes(1)).out().lines())
        .containsExactlyElementsOf(column(1));
  }

  @ParameterizedTest
  @CsvSource({
    "HF_TOKEN, value, true",
    "PGPASSWORD, value, true",
    "devKey, value, true",
    "MYSQL_PWD, value, true",
    "AWS_SECRET_ACCESS_KEY, value, true",
    "DOCKER_AUTH_CONFIG, value, true",
    "INPUT_TOKEN, value, true",
    "HF_TOKEN, abc, false",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN, True, false",
    "MAX_TOKENS, 4096, false",
    "TOKENIZERS_PARALLELISM, value, false",
    "PWD, value, false",
    "PATH, value, false",
    "SSH_AUTH_SOCK, value, false",
    "HF_TOKEN_PATH, value, false",
    "INPUT_COMMENT-KEY, value, false",
    "GIT_AUTHOR_NAME, value, false"
  })
  void knowsAVariableByItsName(String name, String value, boolean secret) {
    Masks masks = new Masks();
    masks.addVariables(Map.of(name, value));
    assertThat(masks.apply(value)).isEqualTo(secret ? "***" : value);
  }

  @Test
  void masksAPrivateKeyWhoseStartOrEndIsCutOff() {
    Masks masks = new Masks();
    assertThat(
            masks.apply(
                List.of(
                    "-----BEGIN PRIVATE KEY-----",
                    BODY,
                    "Zw==",
                    "-----END PRIVATE KEY-----",
                    BODY)))
        .containsExactly(
            "-----BEGIN PRIVATE KEY-----", "***", "Zw==", "-----END PRIVATE KEY-----", BODY);
    assertThat(masks.apply(List.of(BODY, "-----END RSA PRIVATE KEY-----"))).startsWith("***");
    assertThat(masks.apply(List.of("\"-----BEGIN PRIVATE KEY-----\\n" + BODY + "\\n\"")))
        .singleElement()
        .asString()
        .doesNotContain("MIIE");
  }

  @Test
  void aStreamMasksASecretThatIsWrittenInParts() {
    Masks masks = new Masks();
    masks.add("one secret");
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    MaskedStream stream = new MaskedStream(new PrintStream(printed, true, UTF_8), masks);
    stream.print("é one ");
    stream.println("secret.");
    assertThat(printed.toString(UTF_8)).isEqualTo("é ***.\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      + export HF_TOKEN=abcd DB_PASSWORD='12345678' | + export HF_TOKEN=*** DB_PASSWORD='***'
      run X_SECRET=abcdefgh X_API_KEY="abcdefgh" now | run X_SECRET=*** X_API_KEY="***" now
      declare -x db_pass="two words"                 | declare -x db_pass="***"
      SUDO_PASSWORD=123456                           | SUDO_PASSWORD=***
      + key=A1b2C3d4E5f6G7h8                         | + key=***
      sorted(rows, key=itemgetter(1))                | sorted(rows, key=itemgetter(1))
      TOKEN=$(cat file) PAD_TOKEN=<padding>          | TOKEN=$(cat file) PAD_TOKEN=<padding>
      """)
  void masksAPrintedVariableByItsName(String line, String masked) {
    assertThat(new Masks().apply(line)).isEqualTo(masked);
  }
}
