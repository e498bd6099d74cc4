package dev.runnerprobe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** bin/runnerprobe in a small checkout, with stand-ins for Java and Maven. */
@Tag("slow")
class LauncherTest {
  private static final String JAVA =
      """
      #!/bin/sh
      [ "$1" != -version ] || { echo "openjdk version \\"${JAVA_IS:-17.0.15}\\"" >&2; exit; }
      printf '<%s>\\n' "$@"
      echo "folder $PWD, parent $PPID, input $(cat)"
      exit "${JAVA_EXIT:-0}"
      """;
  private static final String MAVEN =
      """
      #!/bin/sh
      [ "$2" != --version ] || { echo "Apache Maven ${MAVEN_IS:-3.8.7}"; exit; }
      echo "$*" >>builds
      echo maven-output
      cat >/dev/null
      echo half >target/runnerprobe.jar
      eval "$DURING_BUILD"
      echo whole >target/runnerprobe.jar
      """;

  @TempDir Path folder;
  private Path checkout;
  private Path launcher;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.toRealPath().resolve("our checkout");
    FakeMachine.tool(
        checkout.resolve("bin"), "runnerprobe", Files.readString(Path.of("bin/runnerprobe")));
    launcher = checkout.resolve("bin/runnerprobe");
    Files.copy(Path.of("bin/build-jar.sh"), checkout.resolve("bin/build-jar.sh"));
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createFile(Files.createDirectories(checkout.resolve("src/main")).resolve("A.java"));
    Path tools = folder.resolve("tools");
    FakeMachine.tool(tools, "java", JAVA);
    FakeMachine.tool(tools, "mvn", MAVEN);
    Programs.lend(tools, "bash cat find ln mkdir mv readlink rm sleep touch".split(" "));
    environment.put("PATH", tools.toString());
  }

  private Subprocess.Result run(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    return new Subprocess(command, folder, environment).run("piped", Duration.ofMinutes(1));
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds"));
  }

  @Test
  void buildsOnceOnStderrThenBecomesJava() throws Exception {
    environment.put("JAVA_EXIT", "3");
    Subprocess.Result first = run("analyze", "a b", "", "*");
    assertThat(first.exitCode()).isEqualTo(3);
    assertThat(first.err()).contains("maven-output");
    assertThat(first.out())
        .doesNotContain("maven-output")
        .contains("<-Drunnerprobe.stdout.tty=false>", "<analyze>\n<a b>\n<>\n<*>\n")
        .contains(
            "folder "
                + folder.toRealPath()
                + ", parent "
                + ProcessHandle.current().pid()
                + ", input piped");
    assertThat(run().err()).isEmpty();
    assertThat(builds()).singleElement().asString().contains("-Dquick", "-Dmaven.test.skip=true");
  }

  @Test
  void followsAChainOfLinks() throws Exception {
    Files.createSymbolicLink(
        folder.resolve("tools/first"), Path.of("../our checkout/bin/runnerprobe"));
    launcher = Files.createSymbolicLink(folder.resolve("second"), folder.resolve("tools/first"));
    assertThat(run().out()).contains("<" + checkout.resolve("target/runnerprobe.jar") + ">");
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch pom.xml", "touch src/main/A.java", "rm src/main/A.java"})
  void aChangeMakesTheJarStaleEvenDuringItsBuild(String change) throws Exception {
    environment.put("DURING_BUILD", "sleep 1.1; " + change);
    run();
    environment.remove("DURING_BUILD");
    run();
    assertThat(builds()).hasSize(2);
  }

  @Test
  void severalAtOnceShareOneBuild() throws Exception {
    environment.put("DURING_BUILD", "sleep 1");
    ExecutorService pool = Executors.newCachedThreadPool();
    Callable<String> start =
        () -> run().exitCode() + Files.readString(checkout.resolve("target/runnerprobe.jar"));
    for (Future<String> seen : pool.invokeAll(List.of(start, start, start))) {
      assertThat(seen.get()).isEqualTo("0whole\n");
    }
    pool.shutdown();
    assertThat(builds()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"exit 1, 2", "kill -TERM $PPID; exec sleep 5, 130", "kill -KILL $PPID; exit, 137"})
  void halfAJarIsNeverRun(String mishap, int exitCode) throws Exception {
    environment.put("DURING_BUILD", mishap);
    Subprocess.Result broken = run();
    assertThat(broken.exitCode()).isEqualTo(exitCode);
    assertThat(broken.out()).isEmpty();
    environment.remove("DURING_BUILD");
    assertThat(run().exitCode()).isZero();
    assertThat(checkout.resolve("target/runnerprobe.jar")).hasContent("whole");
  }

  @ParameterizedTest
  @CsvSource({
    "JAVA_IS, 1.8.0_402, is Java 8", "JAVA_IS, 11.0.22, is Java 11",
    "JAVA_HOME, /no/such, has no bin/java", "MAVEN_IS, 3.6.0, Maven 3.6.0 is too old"
  })
  void anOldOrWrongToolIsNamed(String variable, String value, String message) throws Exception {
    environment.put(variable, value);
    Subprocess.Result result = run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({"java, Java was not found", "mvn, Maven (mvn) was not found"})
  void aMissingToolIsNamed(String tool, String message) throws Exception {
    Files.delete(folder.resolve("tools").resolve(tool));
    Subprocess.Result result = run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).hasLineCount(1);
  }
}
