package dev.runnerprobe.audit;

import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The claims of all the legs of some plans, and the jobs that give none for a reason. */
final class ClaimSearch {
  private final List<Claim> claims = new ArrayList<>();
  private final List<Gap> gaps = new ArrayList<>();

  /** What every leg is read with. */
  record Context(
      ProfileWords words, Set<String> knownLabels, CommittedBuilds files, OwnImages images) {}

  private record Read(Leg leg, List<Claim> claims, List<Gap> gaps) {}

  /** A job on some labels. */
  private record Place(String job, LabelSet labels) {}

  ClaimSearch(List<Plan> plans, Context context) {
    plans.parallelStream()
        .map(plan -> plan.legs().stream().map(leg -> read(leg, plan, context)).toList())
        .toList()
        .forEach(this::add);
    Set<List<String>> told = new HashSet<>();
    for (Claim claim : claims) {
      told.add(List.of(claim.file(), claim.job(), claim.labels().toString()));
      told.add(List.of(claim.file(), claim.job(), ""));
    }
    gaps.sort(Comparator.comparing(gap -> gap.reason().equals(Claims.NAMES_NONE)));
    gaps.removeIf(gap -> !told.add(List.of(gap.file(), gap.job(), gap.label())));
  }

  List<Claim> claims() {
    return claims;
  }

  List<Gap> gaps() {
    return gaps;
  }

  private static Read read(Leg leg, Plan plan, Context context) {
    List<Gap> gaps = new ArrayList<>();
    List<Claim> claims = Claims.of(leg, plan.file(), context, gaps::add);
    if (plan.withDefaults()) {
      claims = claims.stream().map(Claim::asImplicit).toList();
    }
    // A workflow that is only ever called gets its labels and builds from its callers.
    return new Read(leg, claims, "workflow_call".equals(plan.event()) ? List.of() : gaps);
  }

  /**
   * Where an earlier job's script may go several ways, a label is sent a build only if it is on
   * every way that leads to that label. Other pairs may stem from ways that no run takes.
   */
  private void add(List<Read> legs) {
    Map<Place, Map<String, Set<String>>> sent = new HashMap<>();
    for (Read read : legs) {
      if (read.leg.mayRun()) {
        profilesOf(read.leg, LabelSet.of(read.leg), sent);
      }
      read.claims.forEach(claim -> profilesOf(read.leg, claim.labels(), sent).add(claim.profile()));
    }
    for (Read read : legs) {
      gaps.addAll(read.gaps);
      for (Claim claim : read.claims) {
        Place place = new Place(read.leg.slot().id(), claim.labels());
        if (read.leg.derivation().way().isEmpty()
            || sent.getOrDefault(place, Map.of()).values().stream()
                .allMatch(profiles -> profiles.contains(claim.profile()))) {
          claims.add(claim);
        } else {
          String reason = Claims.inDoubt(claim.profile());
          gaps.add(
              new Gap(
                  claim.labels().toString(), claim.file(), claim.job(), reason, claim.position()));
        }
      }
    }
  }

  /** The profiles that are noted for these labels, on the way that leads to this leg. */
  private static Set<String> profilesOf(
      Leg leg, LabelSet labels, Map<Place, Map<String, Set<String>>> sent) {
    return sent.computeIfAbsent(new Place(leg.slot().id(), labels), any -> new HashMap<>())
        .computeIfAbsent(leg.derivation().way(), any -> new HashSet<>());
  }
}
