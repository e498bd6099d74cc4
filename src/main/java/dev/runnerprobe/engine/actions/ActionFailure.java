package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** A step of a built-in action failed, for the reason in the message. */
public final class ActionFailure extends IOException {
  private static final long serialVersionUID = 1;

  ActionFailure(String message) {
    super(message);
  }

  /** The JDK's file errors often name only the file; this adds the cause. */
  public static String describe(IOException error) {
    String message = requireNonNullElse(error.getMessage(), error.toString());
    if (error instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    if (error instanceof NoSuchFileException) {
      return message + ": no such file or folder";
    }
    return error instanceof FileAlreadyExistsException
        ? message + ": a file is in the way"
        : message;
  }
}
