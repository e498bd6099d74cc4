package dev.runnerprobe.engine.git;

import java.util.Map;
import java.util.regex.Pattern;

/** The variables that send git to another repository than that of its folder. */
public final class GitVariables {
  private static final Pattern NAMES =
      Pattern.compile(
          "GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|PREFIX|CONFIG"
              + "|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH)");

  private GitVariables() {}

  /** A git hook that starts us sets them, and they would send a job's writes to the user's .git. */
  public static void removeFrom(Map<String, String> environment) {
    environment.keySet().removeIf(NAMES.asMatchPredicate());
  }
}
