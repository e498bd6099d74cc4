package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.git.RemoteAccess;
import dev.runnerprobe.github.Server;
import dev.runnerprobe.text.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sites that a workflow's actions and other repositories come from. It asks no server.
 */
public final class RemoteSites {
  private static final String API_PATH = "/api/v\\d+/*$";

  private RemoteSites() {}

  /**
   * Throws {@link InputException} for an address that is none.
   *
   * @param workflow its file, whose folder tells Gitea from an Enterprise Server
   * @param actionsUrl null for the repository's own forge
   */
  public static RemoteAccess of(
      Path workflow, @Nullable String actionsUrl, boolean fetchByDefault, CommandContext context)
      throws InterruptedException {
    if (actionsUrl != null
        && !actionsUrl.matches(
            "(?:https?://[^/@\\s]+|ssh://[^/:\\s]+(?::\\d+)?|file://)(?:/[^?#\\s]*)?")) {
      // The value is not quoted, since it may hold a password.
      throw new InputException(
          "--actions-url must be a site's address with no login, like https://github.com");
    }
    String flag = context.forgeOptions().apiUrl();
    String api = flag != null ? flag : context.variable("GITHUB_API_URL");
    String site = flag != null ? null : context.variable("GITHUB_SERVER_URL");
    boolean named = site != null || api != null || context.variable("GH_HOST") != null;
    if (site == null) {
      site =
          api != null
              ? siteOfApi(api)
              : fromRepository(new WorkflowFiles(context).rootOf(workflow), context);
    }
    site = trimmed(site);
    boolean cloud = Server.isCloud(site.replaceFirst("^https://", ""));
    if (api == null) {
      boolean gitea =
          context.workingFolder().resolve(workflow).toString().contains(".gitea")
              || context.variable("GITEA_TOKEN") != null;
      api = cloud ? site.replaceFirst("//", "//api.") : site + (gitea ? "/api/v1" : "/api/v3");
    }
    return new RemoteAccess(
        site,
        trimmed(api),
        actionsUrl == null ? null : trimmed(actionsUrl),
        context.fetches(fetchByDefault),
        named || cloud || Server.at(api).isLoopback());
  }

  private static String siteOfApi(String api) {
    String address = Server.at(api).toString();
    return address.matches(".*" + API_PATH)
        ? address.replaceFirst(API_PATH, "")
        : address.replaceFirst("//api\\.", "//");
  }

  private static String fromRepository(Path tree, CommandContext context)
      throws InterruptedException {
    String host = context.variable("GH_HOST");
    if (host != null) {
      return "https://" + host;
    }
    String origin =
        Files.exists(tree.resolve(".git"))
            ? ExternalProgram.output(
                context, "git", "-C", tree.toString(), "config", "--get", "remote.origin.url")
            : "";
    return requireNonNullElse(RepositoryFinder.siteOf(origin), RemoteAccess.GITHUB);
  }

  private static String trimmed(String address) {
    return address.strip().replaceFirst("(?<=[^/:])/+$", "");
  }
}
