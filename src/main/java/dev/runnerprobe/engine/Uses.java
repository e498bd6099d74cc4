package dev.runnerprobe.engine;

import java.nio.file.Path;
import java.util.List;

/** What a step or a job names under {@code uses}. */
record Uses(String written) {
  /** Whether it is in the workspace, or in this repository. */
  boolean isLocal() {
    return written.equals(".") || written.startsWith("./") || isOfRepository();
  }

  /** Such an action needs no checkout. */
  boolean isOfRepository() {
    return written.startsWith("$/");
  }

  boolean isWellFormed() {
    return isLocal() || written.startsWith("docker://") || written.matches("[^/@]+/[^@]+@.+");
  }

  /** For one that is local. */
  Path folder(Path root) {
    return root.resolve("./" + written.substring(1).replace("\0", "")).normalize();
  }

  /** Without its version. */
  String name() {
    return isLocal() ? written.replaceFirst("(?<=.)/+$", "") : written.replaceFirst("@.*", "");
  }

  /** Empty for a local one. */
  String version() {
    return isLocal() || !written.contains("@") ? "" : written.substring(written.indexOf('@') + 1);
  }

  /** {@code OWNER/NAME} represents every version, and for each action in that repository. */
  boolean isAmong(List<String> names) {
    String own = name() + "/";
    return names.stream()
        .anyMatch(
            each -> {
              String start = each.replaceFirst("/+$", "") + "/";
              return each.equalsIgnoreCase(written)
                  || own.equalsIgnoreCase(start)
                  || (each.contains("/") && own.regionMatches(true, 0, start, 0, start.length()));
            });
  }
}
