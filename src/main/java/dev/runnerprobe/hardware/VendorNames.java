package dev.runnerprobe.hardware;

import dev.runnerprobe.facts.Vendor;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the vendor in a profile's name or a label. */
public final class VendorNames {

  private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z]+");

  private VendorNames() {}

  /** The vendor that a name such as {@code ascend-cann850} or {@code cu128} names. */
  public static @Nullable Vendor namedIn(String name) {
    List<String> words =
        List.of(NOT_LETTERS.split(name.toLowerCase(Locale.ROOT).replace("amd64", "")));
    Predicate<Vendor> byAlias = vendor -> !Collections.disjoint(vendor.aliases(), words);
    // In intel-cuda128 the first word names the processor.
    Predicate<Vendor> makesCpus = List.of(Vendor.INTEL, Vendor.AMD)::contains;
    Predicate<Vendor> byId = vendor -> words.contains(vendor.id());
    return Vendor.first(byAlias.or(byId.and(makesCpus.negate())))
        .or(() -> Vendor.first(byId))
        .orElse(null);
  }

  /** As {@link #namedIn}, but a bare "amd" or "intel" is taken for the processor. */
  static @Nullable Vendor acceleratorIn(String label) {
    return namedIn(label.replaceAll("(?i)(?<![a-z])(amd|intel)(?![a-z])", ""));
  }
}
