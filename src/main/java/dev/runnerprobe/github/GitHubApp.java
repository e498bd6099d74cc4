package dev.runnerprobe.github;

import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.kohsuke.github.GHApp;
import org.kohsuke.github.GHAppInstallation;
import org.kohsuke.github.GHAppInstallationToken;
import org.kohsuke.github.extras.authorization.JWTTokenProvider;

/**
 * Signs in as a GitHub App. Requests carry an installation token for the one repository. GitHub
 * lets that last an hour, so it is renewed shortly before it expires.
 */
public final class GitHubApp implements Authentication {
  /** Longer than one request may take, so that no token expires on its way. */
  private static final Duration RENEW_BEFORE = Duration.ofMinutes(5);

  private final String id;
  private final JWTTokenProvider signer;
  private final Consumer<String> secrets;
  private @Nullable Installation installation;
  private String token = "";
  private String jwt = "";
  private Instant expiry = Instant.EPOCH;

  private record Installation(GitHubApi api, GHAppInstallation installation, String login) {}

  /**
   * Sends nothing yet.
   *
   * @param id the App's id or its client id
   * @param secrets is given each token as soon as it exists, to mask it
   */
  public GitHubApp(String id, PrivateKey key, Consumer<String> secrets) {
    this.id = id;
    this.signer = new JWTTokenProvider(id, key);
    this.secrets = secrets;
  }

  @Override
  public String header(Client client, Purpose purpose) throws InterruptedException {
    if (purpose == Purpose.APP) {
      jwt = Uncheck.get(signer::getEncodedAuthorization).replaceFirst("^Bearer ", "");
      secrets.accept(jwt);
      return "Bearer " + jwt;
    }
    if (client.serverNow().plus(RENEW_BEFORE).isAfter(expiry)) {
      renew(client);
    }
    return "Bearer " + token;
  }

  /** The name that the App's comments and issues are shown under. */
  String login(Client client) throws InterruptedException {
    return installation(client).login;
  }

  private Installation installation(Client client) throws InterruptedException {
    if (installation == null) {
      GitHubApi api = new GitHubApi(client, Purpose.APP);
      Repository repository = client.repository();
      installation =
          api.call(
              github -> {
                GHApp app = github.getApp();
                return new Installation(
                    api,
                    app.getInstallationByRepository(repository.owner(), repository.name()),
                    app.getSlug() + "[bot]");
              });
    }
    return installation;
  }

  private void renew(Client client) throws InterruptedException {
    Installation found = installation(client);
    List<String> repositories = List.of(client.repository().name());
    GHAppInstallationToken made =
        found.api.call(
            github -> found.installation.createToken().repositories(repositories).create(), true);
    if (made.getToken() == null || made.getExpiresAt() == null) {
      throw client.unreadable(Purpose.APP);
    }
    secrets.accept(made.getToken());
    token = new Token(made.getToken(), "the server's reply").value();
    expiry = made.getExpiresAt();
  }

  @Override
  public String hideIn(String text) {
    return StringUtils.replaceEach(text, new String[] {token, jwt}, new String[] {"***", "***"});
  }

  @Override
  public String toString() {
    return "the GitHub App " + id;
  }
}
