package dev.runnerprobe.render;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.report.FitPlan;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.StoredMachine;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a report of {@code fit} says around its table, in any form. Nothing here is escaped. */
final class FitSections {
  /** How many reasons are shown for one remedy; the JSON has each cell's. */
  private static final int REASONS = 2;

  private static final int MOST_ITEMS = 10;

  /** NVIDIA's branches are at least this far apart, so 581.15 on Windows is of branch 580. */
  private static final int BRANCH_STEP = 5;

  /** A heading and its items. */
  record Section(String title, List<Item> items) {}

  /** One line, and those that go under it. */
  record Item(String text, List<String> details) {}

  /** Cells that have something in common. */
  private static final class Cells {
    private final Set<Integer> places = new LinkedHashSet<>();
    private final Set<String> builds = new LinkedHashSet<>();
    private final Set<String> reasons = new LinkedHashSet<>();

    void add(int place, String build, String reason) {
      places.add(place);
      builds.add(build);
      reasons.add(reason);
    }
  }

  private final Result.FleetFit report;
  private final FitPlan plan;
  private final FitTable table;

  FitSections(Result.FleetFit report, FitTable table) {
    this.report = report;
    this.plan = report.plan();
    this.table = table;
  }

  /** How many cells run, with each machine counted once. */
  String headline() {
    Map<String, MachineEntry> machines = new HashMap<>();
    for (int place = 0; place < report.nodes().size(); place++) {
      MachineEntry node = table.node(place);
      if (!node.profiles().isEmpty()) {
        machines.putIfAbsent(StoredMachine.identity(node, place), node);
      }
    }
    Map<String, Long> fits =
        machines.values().stream()
            .flatMap(node -> node.profiles().stream())
            .collect(groupingBy(MachineEntry.ProfileFit::fit, Collectors.counting()));
    long blocked = fits.getOrDefault("incompatible", 0L);
    long unknown = fits.getOrDefault("unknown", 0L);
    long all = fits.values().stream().mapToLong(Long::longValue).sum();
    if (all == 0) {
      return "No machine of the inventory has been seen";
    }
    return "%s against %s%s: %d fit, %d blocked%s"
        .formatted(
            Wording.count(machines.size(), "machine"),
            Wording.count(all / machines.size(), "build"),
            plan.assumedDriver() == null ? "" : ", assuming driver " + plan.assumedDriver(),
            all - blocked - unknown,
            blocked,
            unknown == 0 ? "" : ", " + unknown + " unknown");
  }

  /** The driver to install; empty for a fleet with no NVIDIA machine. */
  Optional<String> advice() {
    if (plan.driver() == null) {
      return report.nodes().stream()
              .anyMatch(node -> Vendor.NVIDIA.id().equals(node.facts().vendor()))
          ? Optional.of(
              "No driver is advised: our tables have no supported branch for these machines.")
          : Optional.empty();
    }
    String until = plan.supportedUntil() == null ? "" : " until " + plan.supportedUntil();
    if (plan.machinesToChange() == 0) {
      return Optional.of("Stay on driver " + plan.driver() + ", which is supported" + until + ".");
    }
    return Optional.of(
        "Install driver %s on %s. It is supported%s, and unblocks %s.%s"
            .formatted(
                plan.driver(),
                Wording.count(plan.machinesToChange(), "machine"),
                until,
                plan.unblocks() == 0 ? "nothing" : Wording.count(plan.unblocks(), "cell"),
                stepBack(Version.of(plan.driver()).major())));
  }

  /** Names the machines that the plan moves to an older branch; empty where there are none. */
  private String stepBack(int branch) {
    Set<Integer> staying = plan.stayBehind().stream().map(FitPlan.Stay::node).collect(toSet());
    List<Integer> newer =
        IntStream.range(0, report.nodes().size())
            .filter(place -> !staying.contains(place) && isOnNewerBranch(table.node(place), branch))
            .boxed()
            .toList();
    return newer.isEmpty()
        ? ""
        : " For %s that is a step back, which loses no build and only keeps the fleet on one driver."
            .formatted(table.machines(newer));
  }

  private static boolean isOnNewerBranch(MachineEntry node, int branch) {
    Version driver = Version.parse(node.facts().driver());
    return !node.profiles().isEmpty()
        && Vendor.NVIDIA.id().equals(node.facts().vendor())
        && driver != null
        && driver.major() >= branch + BRANCH_STEP;
  }

  /** Only those that have items. */
  List<Section> sections() {
    List<Section> sections = new ArrayList<>();
    sections.add(
        byMachines(
            "Must stay behind",
            plan.stayBehind().stream().map(stay -> Map.entry(stay.reason(), stay.node()))));
    sections.addAll(remedies());
    sections.add(byMachines("Fits only in part", partial()));
    sections.add(unknown());
    sections.add(byMachines("Errors, and machines that were not seen", notes()));
    sections.add(labels());
    sections.removeIf(section -> section.items.isEmpty());
    return sections;
  }

  private List<Section> remedies() {
    Map<String, Map<String, Cells>> byRemedy = new HashMap<>();
    Map<Integer, Map<String, String>> reasons = new HashMap<>();
    for (FitPlan.Blocked cell : plan.blocked()) {
      String reason =
          reasons.computeIfAbsent(cell.node(), this::reasons).getOrDefault(cell.profile(), "");

      byRemedy
          .computeIfAbsent(cell.remedy(), any -> new LinkedHashMap<>())
          .computeIfAbsent(cell.how(), any -> new Cells())
          // That remedy states its own reason.
          .add(
              cell.node(),
              cell.profile(),
              cell.remedy().equals(FitPlan.HARDWARE) ? cell.how() : reason);
    }
    return FitPlan.REMEDIES.stream()
        .map(remedy -> section(title(remedy), byRemedy.getOrDefault(remedy, Map.of())))
        .toList();
  }

  private Map<String, String> reasons(int place) {
    Map<String, String> reasons = new HashMap<>();
    table.node(place).profiles().forEach(each -> reasons.put(each.name(), each.reason()));
    return reasons;
  }

  private static String title(String remedy) {
    return switch (remedy) {
      case FitPlan.DRIVER -> "Needs a driver";
      case FitPlan.CUDA_COMPAT -> "Needs cuda-compat";
      case FitPlan.REBUILD -> "Needs a rebuild";
      default -> "Needs other hardware";
    };
  }

  private Section unknown() {
    Map<String, Cells> byReason = new LinkedHashMap<>();
    for (int place = 0; place < report.nodes().size(); place++) {
      for (MachineEntry.ProfileFit each : table.node(place).profiles()) {
        if (each.fit().equals("unknown")) {
          byReason
              .computeIfAbsent(each.reason(), any -> new Cells())
              .add(place, each.name(), each.reason());
        }
      }
    }
    return section("Unknown", byReason);
  }

  private Section section(String title, Map<String, Cells> groups) {
    return cut(
        title,
        groups.entrySet().stream()
            .sorted(Comparator.comparingInt(group -> -group.getValue().places.size()))
            .map(group -> item(group.getKey(), group.getValue()))
            .toList());
  }

  private Item item(String text, Cells cells) {
    List<String> details = new ArrayList<>();
    details.add("Builds: " + FitTable.some(List.copyOf(cells.builds)));
    details.add("Machines: " + table.machines(cells.places));
    List<String> reasons = cells.reasons.stream().filter(reason -> !reason.equals(text)).toList();
    reasons.stream().limit(REASONS).forEach(reason -> details.add("Why: " + reason));
    if (reasons.size() > REASONS) {
      details.add("And " + Wording.count(reasons.size() - REASONS, "more reason") + ".");
    }
    return new Item(text, details);
  }

  private Stream<Map.Entry<String, Integer>> partial() {
    return IntStream.range(0, report.nodes().size())
        .boxed()
        .flatMap(
            place ->
                table.node(place).findings().stream()
                    .filter(note -> note.id().equals("partial-coverage"))
                    .map(note -> Map.entry(sentence(note), place)));
  }

  /** The errors that the table does not show, each with its node. */
  private Stream<Map.Entry<String, Integer>> notes() {
    return IntStream.range(0, report.nodes().size())
        .boxed()
        .flatMap(
            place -> {
              MachineEntry node = table.node(place);
              Stream<String> texts =
                  node.profiles().isEmpty()
                      ? Stream.of("not seen (" + node.status() + ")")
                      : node.findings().stream()
                          .filter(note -> note.isError() && !note.id().equals("no-profile-fits"))
                          .map(FitSections::sentence);
              return texts.map(text -> Map.entry(text, place));
            });
  }

  private static String sentence(MachineEntry.Note note) {
    boolean shown =
        Set.of("driver-lacks-gpu", "partial-coverage", "cuda-majors-mixed").contains(note.id())
            && note.evidence() != null;
    return note.message() + (shown ? " (" + note.evidence() + ")" : "") + " [" + note.id() + "]";
  }

  private Section byMachines(String title, Stream<Map.Entry<String, Integer>> texts) {
    Map<String, List<Integer>> places = new LinkedHashMap<>();
    texts.forEach(
        each ->
            places.computeIfAbsent(each.getKey(), any -> new ArrayList<>()).add(each.getValue()));
    return cut(
        title,
        places.entrySet().stream()
            .map(
                each -> new Item(table.machines(each.getValue()) + ": " + each.getKey(), List.of()))
            .toList());
  }

  private Section labels() {
    Map<String, List<String>> byAnswer = new LinkedHashMap<>();
    for (FitPlan.Label label : plan.labels()) {
      String answer =
          Stream.of(
                  label.profile() == null ? null : "use " + label.profile(),
                  label.state(),
                  label.caveat())
              .filter(Objects::nonNull)
              .collect(joining("; "));
      byAnswer.computeIfAbsent(answer, any -> new ArrayList<>()).add(label.target());
    }
    return cut(
        "Labels for a job: working, idle and small machines first",
        byAnswer.entrySet().stream()
            .map(each -> new Item(FitTable.some(each.getValue()) + ": " + each.getKey(), List.of()))
            .toList());
  }

  private static Section cut(String title, List<Item> items) {
    if (items.size() <= MOST_ITEMS) {
      return new Section(title, items);
    }
    List<Item> shown = new ArrayList<>(items.subList(0, MOST_ITEMS - 1));
    shown.add(
        new Item(
            "And " + (items.size() - shown.size()) + " more, which the JSON report lists.",
            List.of()));
    return new Section(title, shown);
  }
}
