package dev.runnerprobe.text;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * Bad usage or an unreadable input. The message names the cause and, where there is one, the fix.
 */
public final class InputException extends RuntimeException {
  private final List<String> lines;

  public InputException(String message) {
    this(List.of(message));
  }

  /** Several faults at once. */
  public InputException(List<String> messages) {
    super(String.join("\n", messages));
    lines = List.copyOf(messages);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
    lines = List.of(message);
  }

  public InputException(Position position, String message) {
    this(position + ": " + message);
  }

  /** The message of each fault. */
  public List<String> lines() {
    return lines;
  }

  /** Explains a failed file operation, such as {@code cannot read a.log: no such file}. */
  public static InputException cannot(String verb, Object file, IOException cause) {
    return new InputException("cannot " + verb + " " + file + ": " + reason(cause), cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }
}
