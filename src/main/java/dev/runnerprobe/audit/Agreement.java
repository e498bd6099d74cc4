package dev.runnerprobe.audit;

import static java.util.stream.Collectors.groupingBy;

import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether the files that send profiles to one label agree. */
final class Agreement {
  private final String label;
  private final Map<String, Set<String>> meanings = new HashMap<>();

  Agreement(String label) {
    this.label = label;
  }

  /** One finding for each file that differs from the settings, or else from most other files. */
  List<Audit.Located> findings(List<Claim> all, List<Claim> settled) {
    // A job that sends a label several profiles does so on purpose. So does a file, unless the
    // settings say what the label should get.
    Set<List<Object>> places = new HashSet<>();
    boolean hasSetting = all.stream().anyMatch(settled::contains);
    List<Claim> claims = all.stream().filter(claim -> takesPart(claim, hasSetting)).toList();
    Map<Boolean, List<List<Claim>>> byConsistency =
        claims.stream()
            .collect(
                groupingBy(
                    claim -> List.of(claim.file(), hasSetting ? claim.job() : ""),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()
            .stream()
            .collect(groupingBy(own -> own.stream().allMatch(claim -> agree(claim, own.get(0)))));
    List<Claim> candidates =
        byConsistency.getOrDefault(true, List.of()).stream()
            .map(own -> own.get(0))
            .filter(claim -> places.add(List.of(claim.position(), claim.profile())))
            .toList();
    // What one file sends the label on purpose is no mistake in another.
    List<Claim> intended =
        hasSetting
            ? List.of()
            : byConsistency.getOrDefault(false, List.of()).stream().flatMap(List::stream).toList();
    Map<String, Long> support = new HashMap<>();
    candidates.forEach(
        candidate ->
            support.computeIfAbsent(
                candidate.profile(),
                any -> candidates.stream().filter(other -> agree(candidate, other)).count()));
    // In a tie the older profile is the rule, since more machines can run it.
    Comparator<Claim> weight =
        Comparator.comparing((Claim claim) -> !settled.contains(claim))
            .thenComparing(claim -> -support.getOrDefault(claim.profile(), 0L))
            .thenComparing(Claim::build, Profiles.OLDEST_FIRST);
    Optional<Claim> rule = candidates.stream().min(weight);
    return rule.stream()
        .flatMap(
            first ->
                candidates.stream()
                    .filter(candidate -> !agree(candidate, first))
                    .filter(
                        candidate -> intended.stream().noneMatch(other -> agree(candidate, other)))
                    .map(
                        candidate ->
                            new Audit.Located(
                                AuditFindings.disagreement(
                                    label, candidate.profile(), first.profile(), first.position()),
                                candidate.position())))
        .toList();
  }

  /**
   * Jobs may well use different releases of an image or a package, and a group's machines may
   * differ. So such builds are held only against the settings.
   */
  private static boolean takesPart(Claim claim, boolean hasSetting) {
    return hasSetting
        ? claim.explicit() || Profiles.stack(claim.build()) != null
        : claim.explicit() && !claim.labels().names().isEmpty();
  }

  /** cu128 agrees with nvidia-cuda128, and a bare vendor with any profile of its own. */
  private boolean agree(Claim one, Claim other) {
    Set<String> first = meanings(one);
    Set<String> second = meanings(other);
    return !Collections.disjoint(first, second)
        || ((first.size() == 1 || second.size() == 1)
            && Objects.equals(Profiles.vendor(one.build()), Profiles.vendor(other.build())));
  }

  /** A profile's name, and the stacks that the name and the definition represent. */
  private Set<String> meanings(Claim claim) {
    return meanings.computeIfAbsent(
        claim.profile(),
        name ->
            Stream.of(
                    name,
                    Profiles.stack(claim.build()),
                    Profiles.stack(ProfileDefinition.named(name)))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
  }
}
