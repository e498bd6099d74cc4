package dev.runnerprobe.fit;

import static java.util.stream.Collectors.groupingBy;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.DriverBranch;
import dev.runnerprobe.hardware.DriverChange;
import dev.runnerprobe.hardware.DriverRange;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FitResult;
import dev.runnerprobe.text.Version;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One supported branch, and what installing it on a whole fleet would do.
 *
 * @param running cells that would run
 * @param blocked cells that would be ruled out
 * @param whole cells that would run with no limit on PTX
 * @param changed machines that are on another branch
 * @param unblocked cells that are ruled out now and would run
 */
record DriverChoice(
    DriverBranch branch, int running, int blocked, int whole, int changed, int unblocked) {

  private static final Comparator<DriverChoice> BEST_FIRST =
      Comparator.comparingInt((DriverChoice choice) -> -choice.running)
          .thenComparingInt(DriverChoice::blocked)
          .thenComparing(choice -> choice.changed > 0)
          .thenComparingInt(choice -> -choice.whole)
          .thenComparing(choice -> !choice.branch.isLongTerm())
          .thenComparingInt(DriverChoice::changed)
          .thenComparingInt(choice -> -choice.branch.number());

  /** Empty where no supported branch is known to have any of the machines. */
  static Optional<DriverChoice> best(List<JudgedNode> nodes, Verdicts verdicts) {
    Map<String, Machine> byIdentity = new HashMap<>();
    nodes.forEach(node -> byIdentity.putIfAbsent(node.identity(), node.machine()));
    Map<Machine, Long> kinds =
        byIdentity.values().stream()
            .filter(
                machine -> DriverChange.appliesTo(machine) && new DriverRange(machine).isKnown())
            .collect(groupingBy(machine -> machine, Collectors.counting()));
    TreeMap<Long, List<DriverBranch>> byReach =
        DriverBranch.supported(verdicts.today()).stream()
            .collect(groupingBy(branch -> reach(branch, kinds), TreeMap::new, Collectors.toList()));
    return byReach.isEmpty() || byReach.lastKey() == 0
        ? Optional.empty()
        : byReach.lastEntry().getValue().stream()
            .map(branch -> of(branch, kinds, verdicts))
            .min(BEST_FIRST);
  }

  /** How many machines the branch supports. That counts before anything else. */
  private static long reach(DriverBranch branch, Map<Machine, Long> kinds) {
    return kinds.entrySet().stream()
        .filter(kind -> supports(branch, kind.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static boolean supports(DriverBranch branch, Machine machine) {
    return new DriverRange(machine).obstacle(branch.version()).isEmpty();
  }

  private static DriverChoice of(DriverBranch branch, Map<Machine, Long> kinds, Verdicts verdicts) {

    int running = 0;
    int blocked = 0;
    int whole = 0;
    int changed = 0;
    int unblocked = 0;
    for (Map.Entry<Machine, Long> kind : kinds.entrySet()) {
      Machine machine = kind.getKey();
      int count = kind.getValue().intValue();
      if (!supports(branch, machine)) {
        continue;
      }
      boolean stays = isOn(branch, machine);
      List<FitResult> before = verdicts.on(machine);
      List<FitResult> after =
          stays ? before : verdicts.on(DriverChange.to(branch.version(), machine));
      int lost = 0;
      for (int i = 0; i < after.size(); i++) {
        Fit fit = after.get(i).fit();
        running += fit.runs() ? count : 0;
        blocked += fit == Fit.INCOMPATIBLE ? count : 0;
        whole += fit.runs() && fit != Fit.MINOR_COMPAT ? count : 0;
        unblocked += fit.runs() && before.get(i).fit() == Fit.INCOMPATIBLE ? count : 0;
        lost += before.get(i).fit().runs() && !fit.runs() ? 1 : 0;
      }
      changed += stays || lost > 0 ? 0 : count;
    }
    return new DriverChoice(branch, running, blocked, whole, changed, unblocked);
  }

  static boolean isOn(DriverBranch branch, Machine machine) {
    Version version = new CudaDriver(machine).version();
    return version != null
        && !DriverBranch.isNewerThanTables(version)
        && DriverBranch.of(version).filter(branch::equals).isPresent();
  }

  /** Why an NVIDIA machine must not get the branch, which is null where the fleet has none. */
  static Optional<String> whyBehind(
      @Nullable DriverBranch branch, Machine machine, Verdicts verdicts) {
    if (!DriverChange.appliesTo(machine)) {
      return Optional.of("a Jetson's driver comes with its JetPack");
    }
    DriverRange range = new DriverRange(machine);
    if (branch == null) {
      return DriverBranch.supported(verdicts.today()).stream()
          .flatMap(each -> range.obstacle(each.version()).stream())
          .findFirst()
          .or(() -> doubt(range));
    }
    if (isOn(branch, machine) && !machine.shows(Symptom.Kind.DRIVER_LACKS_GPU)) {
      return Optional.empty();
    }
    return range
        .obstacle(branch.version())
        .or(() -> doubt(range))
        .or(() -> loss(branch, machine, verdicts));
  }

  private static Optional<String> doubt(DriverRange range) {
    return range.isKnown()
        ? Optional.empty()
        : Optional.of("its GPUs are not known, so a newer branch may drop them; probe it again");
  }

  private static Optional<String> loss(DriverBranch branch, Machine machine, Verdicts verdicts) {
    List<FitResult> before = verdicts.on(machine);
    List<FitResult> after = verdicts.on(DriverChange.to(branch.version(), machine));
    return IntStream.range(0, before.size())
        .filter(i -> before.get(i).fit().runs() && !after.get(i).fit().runs())
        .mapToObj(
            i ->
                "%s runs on it now, and %s on R%d"
                    .formatted(
                        verdicts.profiles().get(i).name(),
                        after.get(i).fit() == Fit.UNKNOWN ? "is not known to run" : "would not run",
                        branch.number()))
        .findFirst();
  }
}
