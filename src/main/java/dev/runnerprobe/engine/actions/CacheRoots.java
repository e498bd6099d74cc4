package dev.runnerprobe.engine.actions;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The folders that are the same in each job on GitHub, and differ here. A cache names its paths
 * from them, so that another job finds it and restores it to its own.
 */
final class CacheRoots {
  private static final List<String> VARIABLES =
      List.of("RUNNER_TEMP", "RUNNER_TOOL_CACHE", "RUNNER_WORKSPACE", "HOME");

  /** The deepest first. */
  private final List<Map.Entry<String, Path>> folders = new ArrayList<>();

  CacheRoots(ActionCall call) {
    folders.add(Map.entry("GITHUB_WORKSPACE", call.workspace()));
    for (String name : VARIABLES) {
      Path folder = Path.of(call.env().getOrDefault(name, ""));
      if (folder.getNameCount() > 0 && folder.isAbsolute()) {
        folders.add(Map.entry(name, folder));
      }
    }
    folders.add(Map.entry("ROOT", Path.of("/")));
    folders.sort(Comparator.comparingInt(each -> -each.getValue().getNameCount()));
  }

  static Path home(ActionCall call) {
    return Path.of(call.env().getOrDefault("HOME", System.getProperty("user.home")));
  }

  /** The lines, with the name of each of these folders in place of its path. */
  String portable(String lines) {
    String text = lines;
    for (Map.Entry<String, Path> each : folders) {
      if (each.getValue().getNameCount() > 0) {
        text = text.replace(each.getValue().toString(), "$" + each.getKey());
      }
    }
    return text;
  }

  /** A relative path that starts with an anchor's name. */
  Path portable(Path path) {
    Map.Entry<String, Path> anchor =
        folders.stream().filter(each -> path.startsWith(each.getValue())).findFirst().orElseThrow();
    return Path.of(anchor.getKey()).resolve(anchor.getValue().relativize(path));
  }

  /** Whether a portable path is outside the folders that a run makes and removes. */
  static boolean isUsers(Path portable) {
    return portable.startsWith("HOME") || portable.startsWith("ROOT");
  }

  Path local(Path portable) throws ActionFailure {
    Path name = portable.getName(0);
    for (Map.Entry<String, Path> each : folders) {
      if (each.getKey().equals(name.toString())) {
        return each.getValue().resolve(name.relativize(portable));
      }
    }
    throw new ActionFailure("the cache holds files of " + name + ", which is not set");
  }
}
