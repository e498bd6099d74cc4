package dev.runnerprobe.engine.git;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * Where other repositories are, and whether they may be asked.
 *
 * @param serverUrl the site of the repository's own forge
 * @param actionsUrl the site of {@code --actions-url}; null for none
 * @param serverIsTrusted false for a server of one's own that only a git remote names, to which we
 *     send no token
 */
public record RemoteAccess(
    String serverUrl,
    String apiUrl,
    @Nullable String actionsUrl,
    boolean fetch,
    boolean serverIsTrusted) {
  public static final String GITHUB = "https://github.com";

  public String actionsSite() {
    return requireNonNullElse(actionsUrl, serverUrl);
  }

  /** A forge of one's own may take its actions from github.com, but not its other repositories. */
  public String checkoutSite() {
    return serverUrl.equals(GITHUB) ? actionsSite() : serverUrl;
  }

  public RemoteAccess fromCacheAlone() {
    return new RemoteAccess(serverUrl, apiUrl, actionsUrl, false, serverIsTrusted);
  }
}
