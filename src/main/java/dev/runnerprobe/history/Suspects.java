package dev.runnerprobe.history;

import static java.util.stream.Collectors.groupingBy;

import dev.runnerprobe.history.Trial.Place;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runners that fail the same jobs clearly more often than their peers.
 * docs/fleet/dashboard.md states the test.
 */
final class Suspects {
  /** The level of the test is this, divided by the number of runners, or lower. */
  private static final double LEVEL_FOR_RUNNERS = 0.002;

  /** Each job's end is one more look at its runner, so this is divided by the number of jobs. */
  private static final double LEVEL_FOR_JOBS = 0.1;

  private static final int LEAST_FAILURES = 3;
  private static final int LEAST_ODDS_RATIO = 3;
  private static final int MOST_JOBS = 200;

  /** With fewer of the peers' runs of a job in a stretch of time, the nearest others are added. */
  private static final int LEAST_PEER_JOBS = 100;

  /** A runner counts as repaired after passes in a row that had less chance than this. */
  private static final double REPAIRED = 0.002;

  /** That chance goes by the rate of so many of its last failures, taken as a half at most. */
  private static final int RATE_FAILURES = 5;

  /** Too few of a machine's passes are known to show a repair, so a day with no failure does. */
  private static final Duration QUIET = Duration.ofDays(1);

  private final SharedFailures shared;
  private final Map<EndedJob.Kind, List<Trial>> byKind;
  private final Map<Place, List<Trial>> byPlace;
  private final double level;

  private Suspects(SharedFailures shared, List<Trial> compared, double level) {
    this.shared = shared;
    this.level = level;
    byKind = compared.stream().collect(groupingBy(Trial::kind));
    byPlace = compared.stream().collect(groupingBy(Trial::place));
  }

  /** Each suspect, and why it is one. */
  static Map<Place, String> among(List<Trial> all) {
    long runners =
        all.stream().collect(groupingBy(Trial::place)).values().stream()
            .filter(jobs -> jobs.size() >= LEAST_FAILURES)
            .count();
    double level = Math.min(LEVEL_FOR_RUNNERS / runners, LEVEL_FOR_JOBS / all.size());
    SharedFailures shared = new SharedFailures(all);
    List<Trial> ordinary = shared.ordinary();
    Map<Place, String> found =
        new Suspects(shared, ordinary, level).find(own -> !own.get(0).job().ephemeral());
    // A machine is known for its failures and a sample of its passes, so its peers must be too.
    List<Trial> onMachines =
        ordinary.stream()
            .filter(each -> each.job().ephemeral() && !each.job().runner().isEmpty())
            .toList();
    long lately = all.isEmpty() ? 0 : all.get(all.size() - 1).job().ended() - QUIET.toSeconds();
    found.putAll(
        new Suspects(shared, onMachines, level)
            .find(
                own ->
                    failures(own) < own.size()
                        && own.stream()
                            .anyMatch(each -> each.failed() && each.job().ended() > lately)));
    return found;
  }

  private Map<Place, String> find(Predicate<List<Trial>> tested) {
    Map<Place, String> found = new HashMap<>();
    byPlace.forEach(
        (place, own) -> {
          String why = tested.test(own) ? why(place, sinceRepair(shared.independent(own))) : null;
          if (why != null) {
            found.put(place, why);
          }
        });
    return found;
  }

  /** The jobs from the first failure after the last repair to the last failure. */
  private static List<Trial> sinceRepair(List<Trial> jobs) {
    int[] failures =
        IntStream.range(Math.max(0, jobs.size() - MOST_JOBS), jobs.size())
            .filter(i -> jobs.get(i).failed())
            .toArray();
    int first = 0;
    for (int i = 0; i < failures.length; i++) {
      int counted = Math.min(RATE_FAILURES, i - first + 1);
      double rate = (double) counted / (failures[i] - failures[i - counted + 1] + 1);
      int passes = (i + 1 < failures.length ? failures[i + 1] : jobs.size()) - failures[i] - 1;
      if (counted >= LEAST_FAILURES && Math.pow(1 - Math.min(0.5, rate), passes) < REPAIRED) {
        first = i + 1;
      }
    }
    return first == failures.length
        ? List.of()
        : jobs.subList(failures[first], failures[failures.length - 1] + 1);
  }

  /** Tests each stretch from one of the failures to the last. Null where none stands out. */
  private @Nullable String why(Place place, List<Trial> jobs) {
    Map<EndedJob.Kind, List<Trial>> peers = new HashMap<>();
    String why = null;
    double least = level;
    for (int start = 0; start < jobs.size(); start++) {
      List<Trial> stretch = jobs.subList(start, jobs.size());
      if (!stretch.get(0).failed() || failures(stretch) < LEAST_FAILURES) {
        continue;
      }
      List<Stratum> strata = strata(place, stretch, peers);
      int failed = strata.stream().mapToInt(Stratum::failed).sum();
      double expected = strata.stream().mapToDouble(Stratum::expected).sum();
      int count = strata.stream().mapToInt(Stratum::jobs).sum();
      // The odds, unlike the rate, keep their ratio in a sample of the passes.
      boolean clearly =
          failed * (count - expected) >= LEAST_ODDS_RATIO * expected * (count - failed);
      double chance = failed >= LEAST_FAILURES && clearly ? Stratum.chance(strata) : 1;
      if (chance < least) {
        least = chance;
        why =
            String.format(
                Locale.ROOT,
                "It failed %d of %d recent jobs%s, where its peers' rate on the same jobs gives %.1f (p = %.0e).",
                failed,
                count,
                place.ephemeral() ? " whose logs were read" : "",
                expected,
                chance);
      }
    }
    return why;
  }

  private List<Stratum> strata(
      Place place, List<Trial> stretch, Map<EndedJob.Kind, List<Trial>> peersByKind) {
    List<Stratum> strata = new ArrayList<>();
    stretch.stream()
        .collect(groupingBy(Trial::kind))
        .forEach(
            (kind, own) -> {
              List<Trial> peers =
                  around(stretch, peersByKind.computeIfAbsent(kind, any -> peers(place, kind)));
              if (!peers.isEmpty()) {
                strata.add(new Stratum(own.size(), failures(own), peers.size(), failures(peers)));
              }
            });
    return strata;
  }

  private List<Trial> peers(Place place, EndedJob.Kind kind) {
    return byKind.getOrDefault(kind, List.of()).stream().filter(job -> !job.isOn(place)).toList();
  }

  /** The peers' jobs of the same time, since a job's own rate of failure changes. */
  private static List<Trial> around(List<Trial> stretch, List<Trial> peers) {
    int from = stretch.get(0).indexIn(peers);
    int to = stretch.get(stretch.size() - 1).indexIn(peers);
    while (to - from < Math.min(LEAST_PEER_JOBS, peers.size())) {
      from = Math.max(0, from - 1);
      to = Math.min(peers.size(), to + 1);
    }
    return peers.subList(from, to);
  }

  private static int failures(List<Trial> jobs) {
    return (int) jobs.stream().filter(Trial::failed).count();
  }
}
