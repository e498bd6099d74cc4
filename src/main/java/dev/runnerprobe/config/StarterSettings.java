package dev.runnerprobe.config;

import java.util.List;
import java.util.regex.Pattern;

/** The settings file that a repository starts with. */
public final class StarterSettings {
  private StarterSettings() {}

  /** Names the likeliest of the files found, and shows the other keys as comments. */
  public static String text(ProjectFiles found) {
    return """
        # Settings for runnerprobe. Every key is optional; paths start at the repository's root.

        # The probe workflow to dispatch.
        workflow: runnerprobe.yml

        # The profiles to choose among. With none, a built-in list is used.
        %s
        # profiles:
        #   nvidia-cuda128: {glibc: "2.28", min-memory: 30GiB}

        # What each runner label should be.
        %s
        # runners:
        #   h100: {profile: nvidia-cuda128, gpu: H100, count: 8}

        # Another level for a finding: off, info, warning or error.
        # rules:
        #   label-mismatch: error
        """
        .formatted(
            first("profiles-from", found.profileFiles(), "backends.yaml"),
            first("runners-from", found.runnerFiles(), ".github/backends.json"));
  }

  /** The line that names a file under a key, quoted where YAML would misread it. */
  public static String line(String key, String path) {
    if (path.matches("[\\w.][\\w./-]*")) {
      return key + ": " + path;
    }
    String escaped =
        Pattern.compile("[\"\\\\\\p{Cc}\\p{Zl}\\p{Zp}]")
            .matcher(path)
            .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
    return key + ": \"" + escaped + "\"";
  }

  private static String first(String key, List<String> paths, String example) {
    return paths.isEmpty() ? "# " + line(key, example) : line(key, paths.get(0));
  }
}
