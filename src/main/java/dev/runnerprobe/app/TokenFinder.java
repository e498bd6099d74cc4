package dev.runnerprobe.app;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.AppKey;
import dev.runnerprobe.github.Authentication;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.GitHubApp;
import dev.runnerprobe.github.Server;
import dev.runnerprobe.github.Token;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what to sign in with: a GitHub App, or else a token, as gh finds it. A secret that may be
 * meant for github.com is not sent to a server that only a git remote names.
 */
final class TokenFinder {
  private static final List<String> CLOUD = List.of("GH_TOKEN", "GITHUB_TOKEN");
  private static final List<String> ENTERPRISE =
      List.of("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN");
  private static final List<String> GITEA = List.of("GITEA_TOKEN");

  private TokenFinder() {}

  /** The App of {@code --app-id}; null without one. Throws {@link InputException} for a bad key. */
  static @Nullable GitHubApp app(CommandContext context) {
    String id = context.forgeOptions().appId();
    Path file = context.forgeOptions().appKey();
    String key = context.listener().appKey();
    if (id == null && file == null && key == null) {
      return null;
    }
    if (id == null || !id.matches("[\\w.]+")) {
      throw new InputException("--app-key needs --app-id, with the App's id or client id");
    }
    if (file != null) {
      if (file.toString().contains("PRIVATE KEY")) {
        throw new InputException("--app-key takes the path of the key's file, not the key");
      }
      context.files().input(file);
      key = Decoding.read(context.workingFolder().resolve(file), file.toString(), 1);
    }
    if (key == null) {
      throw new InputException("--app-id needs --app-key, with the App's private key");
    }
    context.masks().addVariables(Map.of("PRIVATE_KEY", key));
    return new GitHubApp(
        id,
        AppKey.parse(key, file == null ? "the input app-key" : file.toString()),
        token -> context.masks().addVariables(Map.of("TOKEN", token)));
  }

  /**
   * Throws {@link ForgeException} where there is no token.
   *
   * @param given whether the user gave the server's API address
   */
  static Authentication find(Server server, boolean given, CommandContext context)
      throws InterruptedException {
    GitHubApp app = context.app();
    if (app == null) {
      Token token = token(server, given, context);
      context.masks().addVariables(Map.of("TOKEN", token.value()));
      return token;
    }
    if (server.isGitea()) {
      throw new InputException("Gitea has no GitHub Apps: leave out --app-id, and set GITEA_TOKEN");
    }
    if (!given && !Server.isCloud(server.host()) && !server.isLoopback()) {
      throw new InputException(
          "to sign in as an App on "
              + server.host()
              + ", confirm the server with --api-url "
              + server);
    }
    return app;
  }

  static Token token(Server server, boolean given, CommandContext context)
      throws InterruptedException {
    String handed = context.listener().token();
    if (handed != null && given) {
      return new Token(handed, "the action's token input");
    }
    List<String> own =
        server.isGitea() ? GITEA : Server.isCloud(server.host()) ? CLOUD : ENTERPRISE;
    Token token = firstSet(own, context);
    if (token == null && !server.isGitea()) {
      String stored =
          ExternalProgram.output(context, "gh", "auth", "token", "--hostname", server.host());
      token = stored.isEmpty() ? null : new Token(stored, "gh's login");
    }
    if (token == null && !own.equals(CLOUD) && (given || server.isLoopback())) {
      token = firstSet(Stream.concat(ENTERPRISE.stream(), CLOUD.stream()).toList(), context);
    }
    if (token == null) {
      throw new ForgeException(
          FindingKind.NO_TOKEN,
          "There is no token for " + server.host() + ".",
          null,
          server.isGitea()
              ? "Make one under Settings > Applications, with write:repository, write:issue and"
                  + " read:user, and set GITEA_TOKEN."
              : "Run \"gh auth login --hostname %s\", or set %s to a token with actions: write."
                  .formatted(server.host(), own.get(0)));
    }
    return token;
  }

  private static @Nullable Token firstSet(List<String> names, CommandContext context) {
    for (String name : names) {
      String value = context.variable(name);
      if (value != null && !value.isBlank()) {
        return new Token(value.strip(), name);
      }
    }
    return null;
  }
}
