package dev.runnerprobe.cli;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Durations;
import dev.runnerprobe.text.InputException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags, and says what would have been right. */
final class Converters {
  private Converters() {}

  static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (InputException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static <T extends Enum<T>> ITypeConverter<T> choice(Class<T> type) {
    Set<T> choices = EnumSet.allOf(type);
    String names =
        choices.stream()
            .map(choice -> choice.name().toLowerCase(Locale.ROOT))
            .collect(joining(", "));
    return text ->
        choices.stream()
            .filter(choice -> choice.name().equalsIgnoreCase(text))
            .findFirst()
            .orElseThrow(
                () -> new TypeConversionException("'" + text + "' is not one of " + names));
  }

  /** Reads {@code 42} or {@code #42}. */
  static final class IssueNumber implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("#?[1-9]\\d{0,8}")) {
        throw new TypeConversionException(
            "'" + text + "' is not the number of an issue or a pull request");
      }
      return Integer.valueOf(text.replace("#", ""));
    }
  }
}
