package dev.runnerprobe.app;

import dev.runnerprobe.report.Result;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What runs a command within its own process, as the action does. */
public interface CommandListener {
  CommandListener NONE = new CommandListener() {};

  /** A token for the server whose address was given, to use before any other. */
  default @Nullable String token() {
    return null;
  }

  /** The text of a GitHub App's private key, to use in place of a file. */
  default @Nullable String appKey() {
    return null;
  }

  /** Whether this is the Docker action's container, where nothing can be installed. */
  default boolean isActionContainer() {
    return false;
  }

  /** Called with the command's result, before it is delivered. */
  default void reported(Result result) {}

  /** Called for each file and folder that the command makes for its output. */
  default void created(Path path) {}

  /** Called for each failure that the command prints. */
  default void failed(Exception failure) {}
}
