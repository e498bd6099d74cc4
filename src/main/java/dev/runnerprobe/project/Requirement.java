package dev.runnerprobe.project;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A package that a project asks pip or conda for.
 *
 * @param versions such as {@code ==2.9.1}, {@code >=2,<3} or conda's {@code =2.5=*cuda*}; or empty
 * @param index where it comes from; null for the default, and {@link ShellWords#UNKNOWN} where the
 *     files do not tell
 */
record Requirement(
    String name, List<String> extras, String versions, @Nullable String index, Position position) {
  static final String TORCH = "torch";

  private static final Pattern PIP =
      Pattern.compile("(?s)([A-Za-z0-9][\\w.-]*+)\\s*+(?:\\[([^\\]]*+)])?\\s*+(@.*|[(<>=!~].*|)");
  private static final Pattern WHEEL =
      Pattern.compile("(?:.*/)?([\\w.]+)-(\\d[\\w.+!]*)-[^/]+\\.whl(?:[#?].*)?");
  private static final Pattern CONDA =
      Pattern.compile("(?:\\S*::)?([A-Za-z_][\\w.-]*+)\\s*+([^\\[]*+).*");
  private static final Pattern EXACT = Pattern.compile("={2,3}(\\d+(?:\\.\\d+)*+)[^,*]*");

  /** Empty where its marker leaves it out, and for a folder or an address that is not a wheel's. */
  static Optional<Requirement> ofPip(String line, Set<String> selectedExtras, Position position) {
    String[] parts = line.split(";", 2);
    if (parts.length > 1 && !Marker.holds(parts[1], selectedExtras, position)) {
      return Optional.empty();
    }
    String text = parts[0].strip();
    Matcher wheel = WHEEL.matcher(text.replaceAll("(?i)%2B", "+"));
    if (wheel.matches()) {
      // A wheel that is not on an index may have been built for anything.
      String index = wheel.group(2).contains("+") ? null : ShellWords.UNKNOWN;
      return Optional.of(
          new Requirement(
              normal(wheel.group(1)), List.of(), "==" + wheel.group(2), index, position));
    }
    Matcher pip = PIP.matcher(text);
    if (!pip.matches()) {
      return Optional.empty();
    }
    boolean unknown =
        pip.group(3).matches("(?s)@.*|=+(?:\\+.*)?|.*\\+(?:cu|rocm)?") || !ShellWords.isKnown(text);
    return Optional.of(
        new Requirement(
            normal(pip.group(1)),
            extras(requireNonNullElse(pip.group(2), "")),
            unknown ? "" : pip.group(3).replaceAll("[\\s()]", ""),
            unknown ? ShellWords.UNKNOWN : null,
            position));
  }

  /** Reads {@code conda-forge::pytorch=2.5=*cuda*} and {@code pytorch 2.5 *cuda*} alike. */
  static Optional<Requirement> ofConda(String spec, Position position) {
    Matcher conda = CONDA.matcher(spec.strip());
    if (!conda.matches()) {
      return Optional.empty();
    }
    String versions =
        conda
            .group(2)
            .strip()
            .replaceAll("(?<=[<>=,|])\\s+|\\s+(?=[,|])", "")
            .replaceAll("\\s+", "=");
    versions = versions.matches("[\\d*].*") ? "=" + versions : versions;
    boolean known = ShellWords.isKnown(spec);
    return Optional.of(
        new Requirement(
            conda.group(1).toLowerCase(Locale.ROOT),
            List.of(),
            !known || versions.equals("=*") ? "" : versions,
            known ? null : ShellWords.UNKNOWN,
            position));
  }

  /** The names in {@code a, b}. */
  static List<String> extras(String list) {
    return Stream.of(list.split(","))
        .map(extra -> normal(extra.strip()))
        .filter(extra -> !extra.isEmpty())
        .toList();
  }

  static String normal(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
  }

  Requirement from(@Nullable String otherIndex) {
    return new Requirement(name, extras, versions, otherIndex, position);
  }

  Requirement withVersions(String other) {
    return new Requirement(name, extras, other, index, position);
  }

  /** The one release that it allows, if it does. */
  @Nullable Version release() {
    Matcher exact = EXACT.matcher(versions);
    return exact.matches() ? Version.parse(exact.group(1)) : null;
  }

  /** Whether its version names a backend, as {@code 2.9.1+cu128} does. */
  boolean isTagged() {
    return versions.contains("+");
  }

  boolean isUnknown() {
    return !isTagged() && index != null && !ShellWords.isKnown(index);
  }

  /** torch, or one of the libraries that are published beside it. */
  boolean isPyTorch() {
    return name.matches("torch(?:vision|audio)?");
  }

  /** torch, under one of conda's names for it. */
  boolean isCondaTorch() {
    return name.matches("pytorch(?:-[cg]pu)?");
  }

  String text() {
    return name + (extras.isEmpty() ? "" : "[" + String.join(",", extras) + "]") + versions;
  }
}
