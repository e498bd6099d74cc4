package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The toolkit's cache and artifact clients take any site but GitHub's own and {@code *.localhost}
 * for an Enterprise Server, and then do not call the {@link ResultsServer}. So on such a forge an
 * action that has those clients is told of a site under {@code localhost}.
 */
public final class ToolkitSite {
  private static final Pattern SITE = Pattern.compile("(https?://)([^/:]+)(.*)");
  private static final Pattern TAKEN =
      Pattern.compile("(?i)github\\.com|.*\\.ghe\\.com|.*\\.localhost");
  private static final Pattern CLIENTS =
      Pattern.compile("actions\\.results\\.api|@actions/(?:cache|artifact)\\b");

  private final Map<Path, Boolean> hasClients = new ConcurrentHashMap<>();

  /**
   * The {@code GITHUB_SERVER_URL} for an action's script. Do not ask for one that is given a
   * secret, since an action may choose where to send that by this address.
   */
  public String forScript(Path script, String serverUrl) {
    Matcher site = SITE.matcher(serverUrl);
    return !site.matches()
            || TAKEN.matcher(site.group(2)).matches()
            || !hasClients.computeIfAbsent(script, ToolkitSite::hasClients)
        ? serverUrl
        : site.group(1) + "forge.localhost" + site.group(3);
  }

  /** In its bundle, or as a package that is installed beside it. */
  private static boolean hasClients(Path script) {
    boolean installed =
        Stream.iterate(script.getParent(), Objects::nonNull, Path::getParent)
            .flatMap(
                folder ->
                    Stream.of("cache", "artifact")
                        .map(folder.resolve("node_modules/@actions")::resolve))
            .anyMatch(Files::isDirectory);
    try {
      return installed
          || CLIENTS.matcher(Files.readString(script, StandardCharsets.ISO_8859_1)).find();
    } catch (IOException unreadable) {
      return false;
    }
  }
}
