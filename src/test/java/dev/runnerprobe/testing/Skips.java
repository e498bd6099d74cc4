package dev.runnerprobe.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Records all that the tests leave out, and counts it by reason at the end of {@code mvn verify}.
 * Surefire's own count misses a parameterized test whose source of arguments gives up.
 */
public final class Skips implements TestExecutionListener {
  private static final Path FOLDER = Path.of("target/skips");

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    add(reason, test.getUniqueId());
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      String reason = result.getThrowable().map(Throwable::getMessage).orElse("no reason given");
      add(reason.replaceFirst("^Assumption failed: ", ""), test.getUniqueId());
    }
  }

  /** Records a test, a group of tests, or a check within a test that goes on without it. */
  public static synchronized void add(String reason, String what) {
    try {
      Path file = Files.createDirectories(FOLDER).resolve(ProcessHandle.current().pid() + ".tsv");
      String line = StringUtils.normalizeSpace(reason) + "\t" + StringUtils.normalizeSpace(what);
      Files.write(file, List.of(line), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String summary(List<String> lines) {
    Map<String, Long> counts =
        lines.stream()
            .collect(
                Collectors.groupingBy(
                    line -> line.split("\t")[0], TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? "Skipped: nothing."
        : counts.entrySet().stream()
            .map(count -> count.getValue() + " (" + count.getKey() + ")")
            .collect(Collectors.joining(", ", "Skipped: ", ". They are listed in " + FOLDER + "."));
  }

  public static void main(String[] arguments) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(Files.createDirectories(FOLDER))) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    System.out.println(summary(lines));
  }
}
