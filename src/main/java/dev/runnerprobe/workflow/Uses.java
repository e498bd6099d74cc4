package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a step or a job names under {@code uses}. */
public record Uses(String written) {
  private static final String DOCKER = "docker://";

  /** Gitea also takes the address of a site before the owner. */
  private static final Pattern REMOTE =
      Pattern.compile(
          "(?:(?<site>https?://[^/@\\s]+)/)?(?<repository>\\w[\\w.-]*/(?!\\.+[/@])[\\w.-]+)"
              + "(?<path>/[^@\\x00]*)?@(?<ref>[^-@\\s\\x00][^@\\s\\x00]*)\\s*");

  /** Whether it is in the workspace, or in the repository of the file that names it. */
  public boolean isLocal() {
    return written.equals(".")
        || written.startsWith("./")
        || written.startsWith(".\\")
        || isOfRepository();
  }

  /** Such an action needs no checkout. */
  public boolean isOfRepository() {
    return written.startsWith("$/");
  }

  /** Whether it is a well-formed {@code OWNER/NAME/PATH@REF}. */
  public boolean isRemote() {
    Matcher parts = REMOTE.matcher(written);
    return parts.matches() && !(parts.group("path") + "/").contains("/../");
  }

  /** Null unless it is {@code docker://IMAGE}. */
  public @Nullable String image() {
    return imageOf(written);
  }

  static @Nullable String imageOf(String text) {
    return text.startsWith(DOCKER) ? text.substring(DOCKER.length()).strip() : null;
  }

  /** Why GitHub would not take it in a step; null where it would. */
  public @Nullable String faultAsAction() {
    String image = image();
    return isLocal() || isRemote() || (image != null && image.matches("[^-\\s]\\S*"))
        ? null
        : "\"" + written + "\" names no action; write OWNER/NAME@VERSION, ./PATH or docker://IMAGE";
  }

  /** Why GitHub would not take it in a job; null where it would. */
  @Nullable String faultAsWorkflow() {
    return (isLocal() && !written.matches(".*\\.ya?ml@.*"))
            || (isRemote() && path().matches(".*\\.ya?ml"))
        ? null
        : "\"" + written + "\" names no workflow; write ./PATH.yml or OWNER/NAME/PATH.yml@VERSION";
  }

  /** For a remote one: {@code OWNER/NAME}. */
  public String repository() {
    return part("repository");
  }

  /** For a remote one; empty where it names none. */
  public String site() {
    return part("site");
  }

  /** Empty unless it is remote. */
  public String version() {
    return part("ref");
  }

  private String part(String name) {
    Matcher parts = REMOTE.matcher(written);
    return parts.matches() ? requireNonNullElse(parts.group(name), "") : "";
  }

  /** From the root of its repository, or of the workspace. Empty, or with a leading slash. */
  String path() {
    return isLocal() ? written.substring(1).replace("\0", "").replace('\\', '/') : part("path");
  }

  /** Where a runner would keep its repository: {@code OWNER/NAME/REF}. */
  public Path rootIn(Path actions) {
    return actions
        .resolve(repository())
        .resolve(version().replace("..", "__").replaceFirst("^/+", ""));
  }

  /** Its folder or file. */
  public Path under(Path root) {
    return root.resolve("./" + path()).normalize();
  }

  /** Without its site and its version. */
  public String name() {
    return (isRemote() ? repository() + path() : written).replaceFirst("(?<=.)/+$", "");
  }

  /**
   * As it is meant in a file of another repository, where {@code $/} starts at that one's root.
   *
   * @param origin that file; null for one of the user's own
   */
  public Uses asActionIn(@Nullable Uses origin) {
    return isOfRepository() ? asWorkflowIn(origin) : this;
  }

  /** As {@link #asActionIn}, but {@code ./} starts there too. */
  public Uses asWorkflowIn(@Nullable Uses origin) {
    if (origin == null || !isLocal()) {
      return this;
    }
    String site = origin.site().isEmpty() ? "" : origin.site() + "/";
    return new Uses(site + origin.repository() + path() + "@" + origin.version());
  }

  /** {@code OWNER/NAME} represents every version, and each action in that repository. */
  public boolean isAmong(List<String> names) {
    return names.stream()
        .anyMatch(
            each -> {
              String own = name().replaceFirst("@.*", "") + "/";
              String start = each.replaceFirst("/+$", "") + "/";
              return each.equalsIgnoreCase(written)
                  || own.equalsIgnoreCase(start)
                  || (each.contains("/") && own.regionMatches(true, 0, start, 0, start.length()));
            });
  }
}
