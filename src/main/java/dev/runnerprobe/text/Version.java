package dev.runnerprobe.text;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dotted numbers, as drivers, toolkits and capabilities have them.
 *
 * <p>It prints as it was written ({@code 535.104.05}) and compares by number, with missing parts as
 * zero: 12.10 is above 12.9, and 13 equals 13.0.
 */
public final class Version implements Comparable<Version> {
  private static final Pattern FORM = Pattern.compile("\\d{1,9}(?:\\.\\d{1,9}){0,5}");

  private final String text;
  private final int[] parts;

  private Version(String text) {
    this.text = text;
    String[] digits = text.split("\\.");
    parts = new int[digits.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Integer.parseInt(digits[i]);
    }
  }

  /** The version, or null if the text is anything else, such as {@code N/A} or {@code 5***.1}. */
  public static @Nullable Version parse(@Nullable String text) {
    return text != null && FORM.matcher(text).matches() ? new Version(text) : null;
  }

  /** For text that is known to be a version. */
  public static Version of(String text) {
    return requireNonNull(parse(text), text);
  }

  public static Version of(int major, int minor) {
    return new Version(major + "." + minor);
  }

  public int major() {
    return part(0);
  }

  public int minor() {
    return part(1);
  }

  public Version majorMinor() {
    return of(major(), minor());
  }

  /** How many numbers were written. */
  public int length() {
    return parts.length;
  }

  public boolean atLeast(Version other) {
    return compareTo(other) >= 0;
  }

  public boolean isAbove(Version other) {
    return compareTo(other) > 0;
  }

  private int part(int index) {
    return index < parts.length ? parts[index] : 0;
  }

  @Override
  public int compareTo(Version other) {
    for (int i = 0; i < Math.max(parts.length, other.parts.length); i++) {
      if (part(i) != other.part(i)) {
        return Integer.compare(part(i), other.part(i));
      }
    }
    return 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Version version && compareTo(version) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * major() + minor();
  }

  @Override
  public String toString() {
    return text;
  }
}
