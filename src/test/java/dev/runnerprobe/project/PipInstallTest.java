package dev.runnerprobe.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipInstallTest {
  private final Checkout checkout;

  PipInstallTest(@TempDir Path root) {
    checkout = new Checkout(root);
  }

  private String content(String text) {
    return checkout.with("r.txt", text).command("pip install -r r.txt");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Torch == 2.7.1  # ours                                   | torch==2.7.1
          torch==2.7.1~--index-url INDEX/cu118                     | torch==2.7.1+cu118
          -i INDEX/nightly/cu130~torch                             | torch --index-url INDEX/nightly/cu130
          -i https://mirror.example/simple~torch==2.7.1            | torch==2.7.1
          --extra-index-url INDEX/cu118~torch                      | torch
          --extra-index-url INDEX/cu118~torch==2.7.1               | torch==2.7.1+cu118
          --extra-index-url INDEX/cu118~torch==2.9.1               | torch==2.9.1
          --extra-index-url INDEX/cpu~torch==2.9.1                 | ``
          --index-url ${OUR_INDEX}~torch==2.9.1                    | ``
          torch==2.7.1+cu126 \\~  --hash=sha256:00~numpy           | torch==2.7.1+cu126
          torch==2.2.0; platform_system=="Darwin"~torch==2.8.0     | torch==2.8.0
          torch==2.8.0; python_version>='3.9'~torch==2.4.1; python_version<'3.9' | torch==2.8.0
          cupy-cuda12x; 'x86' not in platform_machine or (os_name == 'nt')       | ``
          torch @ INDEX/cu121/torch-2.5.1%2Bcu121-cp312-cp312-linux_x86_64.whl   | torch==2.5.1+cu121
          torch @ git+https://example.org/torch.git                | ``
          torchvision~vllm==0.11.0                                 | vllm==0.11.0
          numpy~# torch==2.7.1~jax                                 | ``
          """)
  void readsWhatPipWouldInstall(String lines, String expected) {
    assertThat(content(lines.replace('~', '\n'))).isEqualTo(expected);
    assertThat(content("\ufeff" + lines.replace("~", "\r\n"))).isEqualTo(expected);
  }

  @Test
  void followsIncludedFilesAndConstraints() {
    checkout
        .with("requirements/cuda.txt", "-r ../base.txt\n-c pins.txt\n--index-url=INDEX/cu126\n")
        .with("base.txt", "numpy\ntorch>=2\n-r requirements/cuda.txt\n")
        .with("requirements/pins.txt", "torch==2.8.0\ncupy-cuda13x==13.6.0\n");
    assertThat(checkout.builds("requirements/cuda.txt"))
        .containsExactly(
            "requirements-cuda: torch==2.8.0+cu126 | pip install -r requirements/cuda.txt");
    assertThat(checkout.project().builds(Path.of("requirements/cuda.txt")).get(0).position())
        .hasToString("base.txt:2:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          python3 -m pip install -q torch==2.7.1 -i INDEX/cu128           | torch==2.7.1+cu128
          PIP_INDEX_URL=INDEX/cu118 pip3 install torch==2.7.1             | torch==2.7.1+cu118
          uv pip install torch --extra-index-url INDEX/cu118              | torch --index-url INDEX/cu118
          uv pip install torch==2.8.0 --torch-backend=cu129               | torch==2.8.0+cu129
          uv pip install torch==2.8.0 --torch-backend auto                | ''
          pip install torch==2.7.1 -i INDEX/cu118; pip install torch      | torch==2.7.1+cu118
          pip install torch==2.7.1 -i INDEX/cu118; pip install torch==2.8.0 | torch==2.8.0
          pip install torch==2.7.1 -i INDEX/$TAG                          | ''
          pip install torch==2.7.1 $FLAGS                                 | ''
          pip install torch==2.7.1; pip uninstall -y torch                | ''
          pip download torch==2.7.1                                       | ''
          """)
  void readsACommand(String command, String expected) {
    assertThat(checkout.with("README", "").command(command)).isEqualTo(expected);
  }

  @Test
  void badInputIsNamedWithItsLine(@TempDir Path outside) throws IOException {
    Path other = Files.writeString(outside.resolve("other.txt"), "torch==2.7.1\n");
    Map.of(
            "numpy\n-r gone.txt\n",
            "r.txt:2:1: \"gone.txt\" is not a file of the repository",
            "-r " + other + "\n",
            "is not a file of the repository",
            "torch; sys_platform = linux\n",
            "r.txt:1:1: \"sys_platform = linux\" is not a marker",
            "torch; " + "(".repeat(100_000),
            "is not a marker")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> checkout.with("r.txt", text).builds("r.txt"))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(message));
  }
}
