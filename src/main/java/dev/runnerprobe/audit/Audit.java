package dev.runnerprobe.audit;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FitResult;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.Plan;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the profiles that workflows send to labels against each other, the settings and the
 * machines.
 */
public final class Audit {
  /** A finding, and the line that it is about. */
  public record Located(Finding finding, Position position) {}

  /** The verdict is null where the label was not probed. */
  public record Mapped(Claim claim, @Nullable FitResult verdict) {}

  /**
   * What the workflows are held against.
   *
   * @param profiles the project's own, by name
   * @param settled what the settings give each label
   * @param withEvidence adds what a build's file or registry shows
   */
  public record Standard(
      Map<String, ProfileDefinition> profiles,
      List<Claim> settled,
      Inventory inventory,
      UnaryOperator<ProfileDefinition> withEvidence) {
    public static final Standard NONE =
        new Standard(Map.of(), List.of(), new Inventory(List.of()), UnaryOperator.identity());
  }

  private final Standard standard;
  private final Inventory inventory;
  private final YearMonth today;
  private final Map<ProfileDefinition, ProfileDefinition> lookedUp = new HashMap<>();
  private final List<Located> findings = new ArrayList<>();
  private final List<Mapped> mappings = new ArrayList<>();
  private final List<Gap> gaps;

  public Audit(List<Plan> plans, CommittedBuilds files, Standard standard, YearMonth today) {
    this.today = today;
    this.standard = standard;
    this.inventory = standard.inventory;
    ClaimSearch search = search(plans, files);
    this.gaps = search.gaps().stream().filter(this::isReported).toList();
    Map<String, List<Claim>> byLabel = new TreeMap<>();
    Stream.concat(standard.settled.stream(), search.claims().stream())
        .distinct()
        .filter(claim -> !isBuilder(claim.labels()) && !isDefaultForOthers(claim))
        .forEach(
            claim ->
                byLabel
                    .computeIfAbsent(claim.labels().narrow().toString(), any -> new ArrayList<>())
                    .add(claim));
    byLabel.forEach(
        (label, claims) -> {
          findings.addAll(new Agreement(label).findings(claims, standard.settled));
          Set<List<Object>> seen = new HashSet<>();
          claims.stream()
              .filter(
                  claim ->
                      seen.add(
                          List.of(
                              claim.profile(), claim.position().file(), claim.position().line())))
              .forEach(this::judge);
        });
  }

  public List<Gap> gaps() {
    return gaps;
  }

  public List<Located> findings() {
    return findings;
  }

  public List<Mapped> mappings() {
    return mappings;
  }

  /** The self-hosted labels that these workflows are known to use. */
  public static List<String> labels(List<Plan> plans) {
    return RunsOn.in(plans).stream()
        .flatMap(runsOn -> runsOn.labels().names().stream())
        .distinct()
        .toList();
  }

  private boolean isReported(Gap gap) {
    LabelSet labels = LabelSet.ofTarget(gap.label());
    return !isBuilder(labels)
        && !(gap.reason().equals(Claims.NAMES_NONE)
            && standard.settled.stream()
                .anyMatch(claim -> claim.labels().narrow().equals(labels.narrow())));
  }

  /** A machine with no GPU runs none of the code that it compiles for one. */
  private boolean isBuilder(LabelSet labels) {
    List<Inventory.Entry> machines = inventory.behind(labels);
    return !machines.isEmpty()
        && labels.labels().stream().noneMatch(Profiles::namesAccelerator)
        && machines.stream().allMatch(entry -> List.of().equals(entry.machine().gpus()));
  }

  /** A default is not meant for a machine of another vendor. */
  private boolean isDefaultForOthers(Claim claim) {
    if (!claim.assumed()) {
      return false;
    }
    Vendor vendor = Profiles.vendor(claim.build());
    return inventory.behind(claim.labels()).stream()
        .map(entry -> entry.machine().vendor())
        .anyMatch(other -> other != null && !other.equals(vendor));
  }

  private ClaimSearch search(List<Plan> plans, CommittedBuilds files) {
    Set<String> labels = new TreeSet<>(labels(plans));
    Set<String> names = new HashSet<>(standard.profiles.keySet());
    Stream.concat(
            standard.settled.stream().map(Claim::labels),
            inventory.entries().stream().map(Inventory.Entry::labels))
        .forEach(set -> labels.addAll(set.names()));
    standard.settled.forEach(claim -> names.add(claim.profile()));
    inventory.entries().forEach(entry -> names.addAll(entry.fits().keySet()));
    List<Leg> legs = plans.stream().flatMap(plan -> plan.legs().stream()).toList();
    return new ClaimSearch(
        plans,
        new ClaimSearch.Context(
            new ProfileWords(names, standard.profiles), labels, files, OwnImages.of(legs, files)));
  }

  private void judge(Claim claim) {
    List<Inventory.Entry> machines = inventory.behind(claim.labels());
    FitResult worst = null;
    for (Inventory.Entry machine : machines) {
      ProfileDefinition build = lookedUp.computeIfAbsent(claim.build(), standard.withEvidence);
      FitResult verdict =
          machine.judge(build, standard.profiles.containsKey(claim.profile()), today);
      if (verdict.fit() == Fit.INCOMPATIBLE) {
        worst = verdict;
        findings.add(
            new Located(
                AuditFindings.cannotRun(
                    claim.labels().narrow().toString(),
                    claim.profile(),
                    verdict,
                    machine.recommended()),
                claim.position()));
        break;
      }
      worst = worst == null || verdict.fit().compareTo(worst.fit()) > 0 ? verdict : worst;
    }
    mappings.add(new Mapped(claim, worst));
  }
}
