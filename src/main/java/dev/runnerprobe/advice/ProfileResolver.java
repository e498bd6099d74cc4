package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.advice.Profile.Image;
import dev.runnerprobe.advice.Profile.Pin;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.text.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a profile's vendor and version: keys outrank pins and images, then the name. */
final class ProfileResolver {
  private static final Pattern TORCH_PIN =
      Pattern.compile("(?i)torch\\s*={2,3}\\s*(\\d{1,3}\\.\\d{1,3})[^+\\s]*\\+cu(\\d{2,4})\\b.*");
  private static final Pattern OTHER_PIN =
      Pattern.compile("(?i)torch(?:vision|audio)\\s*==.*\\+cu(\\d{2,4})\\b.*");
  private static final Pattern INDEX_NAME = Pattern.compile("(?i)(?<![a-z])cu(\\d{3,4})(?!\\d)");
  private static final Pattern TOOLKIT_NAME =
      Pattern.compile(
          "(?i)cuda[-_ ]?(\\d{1,2}\\.\\d{1,2}|1\\d[-_]\\d(?![a-z])|[89]\\d|\\d{3,4})(?!\\d)");
  private static final Pattern OFFICIAL_IMAGE =
      Pattern.compile("(?:.*/)?nvidia/cuda:(\\d{1,2}\\.\\d{1,2}(?:\\.\\d{1,2})?)(?:[-@].*)?");
  private static final Pattern TORCH_IMAGE =
      Pattern.compile("(?:.*/)?pytorch/pytorch:(\\d\\.\\d{1,2})[.\\d]*-cuda(\\d{1,2}\\.\\d)-.*");
  private static final Pattern CPU_NAME = Pattern.compile("(?i)(?<![a-z])cpu(?![a-z])");

  private ProfileResolver() {}

  static Profile resolve(ProfileDefinition definition) {
    // A SPEC is its own pin or image.
    String name = definition.name();
    List<String> pins = name.contains("==") ? List.of(name) : definition.pins();
    String image = definition.image() == null && isImageReference(name) ? name : definition.image();
    String vendor = vendor(definition, pins, image);
    if (Machine.NVIDIA.equals(vendor)) {
      Matcher torch = TORCH_IMAGE.matcher(requireNonNullElse(image, ""));
      Pin shipped =
          torch.matches() ? new Pin(Version.of(torch.group(2)), Version.of(torch.group(1))) : null;
      return nvidia(
          definition, pin(pins) != null ? pin(pins) : shipped, image == null ? null : image(image));
    }
    Version version =
        definition.sdk() != null ? definition.sdk() : SdkVersions.wanted(name, pins, image);
    return new Profile(definition, vendor, version, null, null, "");
  }

  private static boolean isImageReference(String name) {
    return name.contains("/") && name.contains(":");
  }

  private static @Nullable String vendor(
      ProfileDefinition definition, List<String> pins, @Nullable String image) {
    if (definition.vendor() != null) {
      return requireNonNullElse(
          Vendors.namedIn(definition.vendor()), definition.vendor().toLowerCase(Locale.ROOT));
    }
    String vendor = Vendors.namedIn(definition.name());
    if (vendor != null) {
      return vendor;
    }
    if (definition.cuda() != null) {
      return Machine.NVIDIA;
    }
    return Stream.concat(
            Stream.ofNullable(image), pins.stream().filter(pin -> pin.matches("(?i)torch\\s*==.*")))
        .flatMap(text -> Stream.ofNullable(Vendors.namedIn(text)))
        .findFirst()
        .orElse(CPU_NAME.matcher(definition.name()).find() ? Profile.CPU : null);
  }

  private static Profile nvidia(
      ProfileDefinition definition, @Nullable Pin pinned, @Nullable Image image) {
    Version key = definition.cuda() == null ? null : definition.cuda().majorMinor();
    Version index = cudaIn(INDEX_NAME, definition.name());
    Version named = index != null ? index : cudaIn(TOOLKIT_NAME, definition.name());
    Pin pin = pinned == null && image == null && index != null ? new Pin(index, null) : pinned;

    // By rank: the first is taken.
    Map<String, Version> claims = new LinkedHashMap<>();
    if (key != null) {
      claims.put("cuda: key", key);
    }
    Version tagged = image == null || image.release() == null ? null : image.release().majorMinor();
    if (pinned != null && (tagged == null || pinned.cuda().isAbove(tagged))) {
      claims.put("pin", pinned.cuda());
    }
    if (tagged != null) {
      claims.put("image", tagged);
    }
    if (named != null) {
      claims.put("name", named);
    }
    Version cuda = claims.values().stream().findFirst().orElse(null);
    if (pin != null && key != null && !key.equals(pin.cuda())) {
      pin = null;
    }

    return new Profile(definition, Machine.NVIDIA, cuda, pin, image, disagreement(claims));
  }

  private static String disagreement(Map<String, Version> claims) {
    List<Map.Entry<String, Version>> ranked = List.copyOf(claims.entrySet());
    String others =
        ranked.stream()
            .filter(claim -> !claim.getValue().equals(ranked.get(0).getValue()))
            .map(claim -> "its " + claim.getKey() + " says " + claim.getValue())
            .collect(joining(" and "));
    return others.isEmpty()
        ? ""
        : "judged as CUDA %s by its %s, though %s"
            .formatted(ranked.get(0).getValue(), ranked.get(0).getKey(), others);
  }

  private static @Nullable Pin pin(List<String> pins) {
    Pin companion = null;
    for (String text : pins) {
      Matcher torch = TORCH_PIN.matcher(text.strip());
      if (torch.matches()) {
        return new Pin(cuda(torch.group(2)), Version.of(torch.group(1)));
      }
      Matcher other = OTHER_PIN.matcher(text.strip());
      if (other.matches()) {
        companion = new Pin(cuda(other.group(1)), null);
      }
    }
    return companion;
  }

  private static Image image(String reference) {
    Matcher official = OFFICIAL_IMAGE.matcher(reference);
    if (official.matches()) {
      return new Image(Version.of(official.group(1)), true);
    }
    Version release = cudaIn(TOOLKIT_NAME, reference);
    return new Image(release != null ? release : cudaIn(INDEX_NAME, reference), false);
  }

  private static @Nullable Version cudaIn(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    return found.find() ? cuda(found.group(1)) : null;
  }

  /** 92 is 9.2, 128 is 12.8 and 1310 is 13.10. */
  private static Version cuda(String digits) {
    int majorLength = digits.length() == 2 ? 1 : 2;
    return Version.of(
        digits.matches(".*\\D.*")
            ? digits.replaceAll("\\D", ".")
            : digits.substring(0, majorLength) + "." + digits.substring(majorLength));
  }
}
