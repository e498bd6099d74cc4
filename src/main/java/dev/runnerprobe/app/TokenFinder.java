package dev.runnerprobe.app;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Server;
import dev.runnerprobe.github.Token;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a server's token as gh does. One meant for github.com goes to no server we merely met. */
final class TokenFinder {
  private static final List<String> CLOUD = List.of("GH_TOKEN", "GITHUB_TOKEN");
  private static final List<String> ENTERPRISE =
      List.of("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN");
  private static final List<String> GITEA = List.of("GITEA_TOKEN");

  private TokenFinder() {}

  /**
   * Throws {@link ForgeException} where there is none.
   *
   * @param given whether the user gave the server's API address
   */
  static Token find(Server server, boolean given, CommandContext context)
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
