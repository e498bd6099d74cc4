package dev.runnerprobe.report;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tidies lists that were read from a file. */
final class Lists {
  private Lists() {}

  /** A list that was left out is empty, and its nulls are dropped. */
  static <T> List<T> clean(@Nullable List<T> list) {
    return list == null ? List.of() : list.stream().filter(Objects::nonNull).toList();
  }
}
