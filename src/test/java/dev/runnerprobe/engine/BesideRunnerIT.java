package dev.runnerprobe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each job of {@code beside-runner} on GitHub's own runner and in the engine. Their {@link
 * Facts} must agree, in order, but for what {@code differences.txt} lists. They are left in {@code
 * target/beside-runner}.
 */
class BesideRunnerIT {
  private static final Path KEPT = Path.of("target/beside-runner");
  private static final Map<String, List<String>> RUNNER = new HashMap<>();
  private static final Map<String, List<String>> ENGINE = new HashMap<>();

  private static List<Difference> listed;

  static List<String> cases() throws IOException {
    return WorkflowFiles.namesIn(Sides.CASES);
  }

  @BeforeAll
  static void runEachJobOnBothSides(@TempDir Path folder) throws Exception {
    listed = Difference.read(Sides.CASES.resolve("differences.txt"));
    // A port that is ours, and on which nothing listens.
    try (Socket registry = new Socket()) {
      registry.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Sides sides = new Sides(folder.toRealPath(), "127.0.0.1:" + registry.getLocalPort());
      for (String name : cases()) {
        FutureTask<List<String>> ours = new FutureTask<>(() -> sides.inEngine(name));
        new Thread(ours).start();
        RUNNER.put(name, sides.onRunner(name));
        ENGINE.put(name, ours.get());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithTheRunnerButForTheListedDifferences(String name) throws IOException {
    assertThat(RUNNER.get(name))
        .as("what steps printed")
        .anyMatch(fact -> fact.endsWith("variable GITHUB_JOB=test"));
    assertThat(keep(name, "we", ENGINE)).hasSameTextualContentAs(keep(name, "runner", RUNNER));
  }

  @Test
  void eachListedDifferenceIsStillThere() {
    assertThat(listed).filteredOn(each -> !isNeeded(each)).as("those that have gone").isEmpty();
  }

  private static Path keep(String name, String side, Map<String, List<String>> facts)
      throws IOException {
    return Files.write(
        Files.createDirectories(KEPT).resolve(name + "." + side),
        Difference.apply(listed, side, facts.get(name)));
  }

  private static boolean isNeeded(Difference difference) {
    List<Difference> others = listed.stream().filter(each -> each != difference).toList();
    return RUNNER.keySet().stream()
        .anyMatch(
            name ->
                !Difference.apply(others, "runner", RUNNER.get(name))
                    .equals(Difference.apply(others, "we", ENGINE.get(name))));
  }
}
