package dev.runnerprobe.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Bundles;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Gitea;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.kube.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The wheel and the self-contained archive, on a PATH that has no Java. */
class BundleIT {
  @TempDir static Path folder;
  private static Path tools;
  private static Path installed;

  @BeforeAll
  static void installTheWheel() throws Exception {
    tools = FakeMachine.h100().install(folder.resolve("tools"));
    Programs.lend(
        tools,
        "bash cat curl dirname env gh git grep gzip mkdir mktemp mv rm sed sh sha256sum tar touch zstd"
            .split(" "));
    Path environment = folder.resolve("my environment");
    shell(
        folder,
        Map.of("PATH", System.getenv("PATH")),
        "python3 -m venv \"$1\" && \"$1/bin/python\" -m pip install --quiet --no-index \"$2\"",
        environment,
        Bundles.wheel());
    installed = environment.resolve("bin/runnerprobe");
  }

  private static Subprocess.Result attempt(
      Path place, Map<String, String> variables, String script, Object... arguments)
      throws Exception {
    Map<String, String> environment =
        new HashMap<>(Map.of("PATH", tools.toString(), "HOME", folder.toString(), "LC_ALL", "C"));
    environment.putAll(variables);
    List<String> command =
        Stream.concat(
                Stream.of("bash", "-euc", script, "bash"),
                Stream.of(arguments).map(String::valueOf))
            .toList();
    return new Subprocess(command, place, Offline.with(environment)).run("", Duration.ofMinutes(5));
  }

  private static String shell(
      Path place, Map<String, String> variables, String script, Object... arguments)
      throws Exception {
    Subprocess.Result result = attempt(place, variables, script, arguments);
    assertThat(result.exitCode()).as("%s%s", result.out(), result.err()).isZero();
    return result.out();
  }

  @Test
  void theWheelIsSmallAndHasNoTrustStoreOfThisMachine() throws IOException {
    assertThat(Files.size(Bundles.wheel())).isLessThanOrEqualTo(50_000_000);
    try (ZipFile wheel = new ZipFile(Bundles.wheel().toFile())) {
      assertThat(wheel.stream().map(ZipEntry::getName))
          .noneMatch(name -> name.endsWith("cacerts"))
          .anyMatch(name -> name.endsWith("man1/runnerprobe.1"));
    }
  }

  /** In this mode Java does not start without its cache. */
  @Test
  void theWheelAndACopyOfTheArchiveStartFromTheirCache() throws Exception {
    String script =
        """
        tar -xzf "$2" --strip-components 1 --touch
        cat "$3" >$'\\xe6\\x98\\xbe\\xe5\\x8d\\xa1.txt'
        for program in "$1" bin/runnerprobe; do JDK_JAVA_OPTIONS=-XX:AOTMode=on "$program" analyze ./*.txt; done
        """;
    Path log = Path.of("src/test/resources/transcripts/h200-pass.txt").toAbsolutePath();
    assertThat(
            shell(
                    Files.createDirectory(folder.resolve("a copy")),
                    Map.of(),
                    script,
                    installed,
                    Bundles.archive(),
                    log)
                .lines())
        .filteredOn(line -> line.contains("Use nvidia-cuda130"))
        .hasSize(2);
  }

  @Test
  void theWheelDispatchesToARealGiteaPlainlyAndOverTls() throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    int port = Programs.freePort();
    shell(
        folder,
        Map.of(),
        "\"$1\" req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out ca.pem -days 2 -subj /CN=forge -addext subjectAltName=IP:127.0.0.1",
        Programs.require("openssl"));
    Process proxy = null;
    try (Gitea gitea = Gitea.start(Files.createDirectory(folder.resolve("forge")))) {
      String listen =
          "OPENSSL-LISTEN:"
              + port
              + ",bind=127.0.0.1,fork,reuseaddr,cert=ca.pem,key=key.pem,verify=0";
      proxy =
          new ProcessBuilder(
                  Programs.require("socat").toString(),
                  listen,
                  gitea.url().replace("http://", "TCP:"))
              .directory(folder.toFile())
              .start();
      gitea.addRunner("gpu-01", FakeMachine.h100(), "h100");
      Path clone = gitea.createRepository("kernels");
      Map<String, String> variables =
          new HashMap<>(Map.of("GITHUB_API_URL", gitea.apiUrl(), "GITEA_TOKEN", gitea.token()));
      shell(clone, variables, "\"$1\" init", installed);
      gitea.push(clone);
      gitea.post("/repos/ci/kernels/issues", Map.of("title", "Which build?"));
      String dispatch = "\"$1\" dispatch --runner h100 --comment 1";
      assertThat(shell(clone, variables, dispatch, installed))
          .contains("gpu-01", "Use nvidia-cuda130");

      variables.put("GITHUB_API_URL", "https://127.0.0.1:" + port + "/api/v1");
      Subprocess.Result untrusted = attempt(clone, variables, dispatch, installed);
      assertThat(untrusted.exitCode()).isEqualTo(3);
      assertThat(untrusted.out() + untrusted.err()).contains("SSL_CERT_FILE");
      variables.put("SSL_CERT_FILE", folder.resolve("ca.pem").toString());
      assertThat(shell(clone, variables, dispatch + " --profile cu128", installed))
          .contains("Use cu128");
      assertThat(gitea.get("/repos/ci/kernels/issues/1/comments").findValuesAsText("body"))
          .singleElement()
          .asString()
          .contains("cu128");
    } finally {
      Stream.ofNullable(proxy).forEach(Process::destroy);
    }
  }

  /** Each command takes a library or a module of Java that no other does. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tar -c --zstd -f a.tar.zst -C /usr/bin env; "$1" inspect a.tar.zst | glibc
          echo '{on: push, jobs: {j: {runs-on: x, steps: [uses: $/a]}}}' >w.yml; "$1" workflow run w.yml --format junit | <testcase
          "$1" dispatch --kube-node n --timeout 2s | 127.0.0.1:1
          """)
  void theTrimmedRuntimeDoesWhatTheJarDoes(String script, String expected, @TempDir Path place)
      throws Exception {
    Files.writeString(
        Files.createDirectory(place.resolve("a")).resolve("action.yml"),
        "runs: {using: node20, main: m.js}");
    Files.writeString(place.resolve("a/m.js"), "fetch(process.env.ACTIONS_RESULTS_URL)");
    Programs.lendWithAllVariables(tools, "node");
    Path cluster =
        ControlPlane.kubeconfig(
            place.resolve("config"), "{token: t}", "{server: 'https://127.0.0.1:1'}");
    Map<String, String> variables = Map.of("KUBECONFIG", cluster.toString());
    Subprocess.Result bundled = attempt(place, variables, script, installed);
    Subprocess.Result plain =
        attempt(
            place,
            variables,
            script.replace("\"$1\"", "\"$@\""),
            Programs.jar("").stream().filter(word -> !word.isEmpty()).toArray());
    assertThat(bundled.exitCode()).as(bundled.err()).isEqualTo(plain.exitCode());
    assertThat(bundled.out()).as(bundled.err()).contains(expected);
    assertThat(bundled.err()).doesNotContain("WARNING", "internal error");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theGhExtensionTakesItsReleaseOnceAndOnlyWithItsChecksum(boolean intact, @TempDir Path home)
      throws Exception {
    Path clone = Files.createDirectories(home.resolve("gh-runnerprobe/bin")).getParent();
    for (String file : List.of("gh-runnerprobe", "pom.xml", "bin/fetch-bundle.sh")) {
      Files.copy(Path.of(file), clone.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
    }
    Map<String, String> variables =
        Map.of(
            "HOME",
            home.toString(),
            "GH_HOST",
            "127.0.0.1:1",
            "GH_ENTERPRISE_TOKEN",
            "unused",
            "HTTPS_PROXY",
            "http://127.0.0.1:1",
            "GH_NO_UPDATE_NOTIFIER",
            "1",
            "GH_NO_EXTENSION_UPDATE_NOTIFIER",
            "1");
    try (Bundles.Release release = new Bundles.Release(intact)) {
      shell(
          clone,
          variables,
          "git init -q; git remote add origin $1/acme/runnerprobe.git; gh extension install .",
          release.site());
      Subprocess.Result result =
          attempt(
              home,
              variables,
              "gh runnerprobe --version; gh runnerprobe dispatch --local --dry-run");
      assertThat(result.exitCode()).as(result.err()).isEqualTo(intact ? 0 : 2);
      assertThat(intact ? result.out() : result.err())
          .contains(intact ? "Would run on this machine" : "does not have the checksum");
      assertThat(release.asked).hasSize(2);
    }
  }
}
