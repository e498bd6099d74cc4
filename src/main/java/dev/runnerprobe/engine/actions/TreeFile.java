package dev.runnerprobe.engine.actions;

import dev.runnerprobe.engine.git.Git;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A path of a working tree, as git lists it.
 *
 * @param listed the name in git's quoting, which is ASCII and which git reads back
 * @param sparse whether the user's sparse checkout leaves it off the disk
 */
record TreeFile(String listed, boolean submodule, boolean sparse) {
  private static final Pattern CHARACTER = Pattern.compile("\\\\([0-7]{3})|\\\\(.)|(.)");

  /** What git tracks, and what it neither tracks nor ignores. */
  static List<TreeFile> list(Git git) throws IOException, InterruptedException {
    Map<String, TreeFile> files = new LinkedHashMap<>();
    for (String line : git.run("ls-files", "-t", "--stage").lines().toList()) {
      String name = line.substring(line.indexOf('\t') + 1);
      files.put(name, new TreeFile(name, line.startsWith("160000", 2), line.startsWith("S")));
    }
    for (String name : git.run("ls-files", "--others", "--exclude-standard").lines().toList()) {
      files.put(name, new TreeFile(name, false, false));
    }
    return List.copyOf(files.values());
  }

  /** Goes by way of a URI, the one way to give Java a name's bytes whatever the locale. */
  Path under(Path root) {
    String name = listed.startsWith("\"") ? listed.substring(1, listed.length() - 1) : listed;
    String encoded =
        CHARACTER
            .matcher(name)
            .replaceAll(
                found -> {
                  int value;
                  if (found.group(1) != null) {
                    value = Integer.parseInt(found.group(1), 8);
                  } else if (found.group(2) != null) {
                    int control = "abtnvfr".indexOf(found.group(2));
                    value = control < 0 ? found.group(2).charAt(0) : 7 + control;
                  } else {
                    value = found.group(3).charAt(0);
                  }
                  return value == '/' ? "/" : "%" + HexFormat.of().toHexDigits((byte) value);
                });
    Path absolute = Path.of(URI.create("file:///" + encoded));
    return root.resolve(absolute.subpath(0, absolute.getNameCount()));
  }
}
