package dev.runnerprobe.bench;

import static java.util.stream.Collectors.joining;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Sets {@code runnerprobe dispatch} beside gh. {@code bench/dispatch} runs it. */
public final class DispatchBench {
  /** A whole number of both tools' poll intervals, 0.5 s and 3 s. */
  private static final Duration SPREAD = Duration.ofSeconds(6);

  /** Trials overlap, but no two start or end together. */
  private static final Duration STAGGER = Duration.ofSeconds(5);

  /** Prime, so that the lengths fall evenly over either interval. */
  private static final int PAIRS = 13;

  private DispatchBench() {}

  /** Takes an empty folder, and the runs' mean length in seconds. Exits 1 on a missed target. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    Duration shortest = Duration.ofSeconds(Long.parseLong(arguments[1])).minus(SPREAD.dividedBy(2));
    // These warm the server, and fail early where a tool does not work.
    new Trial(Files.createTempDirectory(folder, ""), STAGGER).gh();
    new Trial(Files.createTempDirectory(folder, ""), STAGGER).runnerprobe();
    ExecutorService pool = Executors.newCachedThreadPool();
    List<Future<Trial.Result>> ours = new ArrayList<>();
    List<Future<Trial.Result>> gh = new ArrayList<>();
    List<Double> loads = new ArrayList<>();
    for (int pair = 0; pair < PAIRS; pair++) {
      Duration length = shortest.plus(SPREAD.multipliedBy(pair).dividedBy(PAIRS));
      ours.add(pool.submit(new Trial(Files.createTempDirectory(folder, ""), length)::runnerprobe));
      Thread.sleep(STAGGER.toMillis());
      gh.add(pool.submit(new Trial(Files.createTempDirectory(folder, ""), length)::gh));
      Thread.sleep(STAGGER.toMillis());
      loads.add(load());
    }
    pool.shutdown();
    while (!pool.awaitTermination(2 * STAGGER.toSeconds(), TimeUnit.SECONDS)) {
      loads.add(load());
    }
    System.out.printf(
        Locale.ROOT,
        "%d runs each; %d cores, load %.1f to %.1f%n%n",
        PAIRS,
        Runtime.getRuntime().availableProcessors(),
        Collections.min(loads),
        Collections.max(loads));
    System.exit(report(results(ours), results(gh)) ? 0 : 1);
  }

  private static boolean report(List<Trial.Result> ours, List<Trial.Result> gh) {
    System.out.println("| Median (range) | runnerprobe | gh |\n|---|---|---|");
    row("Counted requests", "%.0f", ours, gh, Trial.Result::counted);
    row("All requests", "%.0f", ours, gh, Trial.Result::requests);
    row("Seconds from the job's end to the answer", "%.2f", ours, gh, Trial.Result::delay);
    row("Most polls in one second", "%.0f", ours, gh, Trial.Result::polls);
    double ratio =
        sorted(ours, Trial.Result::delay)[PAIRS / 2] / sorted(gh, Trial.Result::delay)[PAIRS / 2];
    boolean met =
        ratio <= 0.5 && ours.stream().allMatch(each -> each.counted() <= 10 && each.polls() <= 2);
    System.out.printf(
        Locale.ROOT,
        "%nThe median delay is %.2f of gh's. Targets %s.%n",
        ratio,
        met ? "met" : "MISSED");
    return met;
  }

  private static void row(
      String name,
      String format,
      List<Trial.Result> ours,
      List<Trial.Result> gh,
      ToDoubleFunction<Trial.Result> figure) {
    System.out.println(
        Stream.of(sorted(ours, figure), sorted(gh, figure))
            .map(
                values ->
                    String.format(
                        Locale.ROOT,
                        "# (# to #)".replace("#", format),
                        values[PAIRS / 2],
                        values[0],
                        values[PAIRS - 1]))
            .collect(joining(" | ", "| " + name + " | ", " |")));
  }

  private static double[] sorted(
      List<Trial.Result> results, ToDoubleFunction<Trial.Result> figure) {
    return results.stream().mapToDouble(figure).sorted().toArray();
  }

  private static List<Trial.Result> results(List<Future<Trial.Result>> trials) throws Exception {
    List<Trial.Result> results = new ArrayList<>();
    for (Future<Trial.Result> trial : trials) {
      results.add(trial.get());
    }
    return results;
  }

  private static double load() {
    return ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
  }
}
