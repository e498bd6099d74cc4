package dev.runnerprobe.github;

import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.TimeLimit;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The root of a forge's API. */
public final class Server {
  private final HttpUrl api;

  private Server(HttpUrl api) {
    this.api = api;
  }

  /** Throws {@link InputException} unless this is a plain http or https address. */
  public static Server at(String apiUrl) {
    HttpUrl url = HttpUrl.parse(apiUrl.strip().replaceAll("/+$", ""));
    if (url == null || !(url.username() + url.password()).isEmpty() || url.query() != null) {
      // The value is not quoted, since it may hold a password.
      throw new InputException(
          "--api-url (or GITHUB_API_URL) must be an address with no user name or query, like"
              + " https://HOST/api/v3 for Enterprise Server or https://HOST/api/v1 for Gitea");
    }
    return url.host().equals("github.com") ? ofHost("github.com") : new Server(url);
  }

  /** The API of a GitHub host, by gh's rule. */
  public static Server ofHost(String host) {
    if (!host.matches("[\\w.-]+(:\\d{1,5})?")) {
      throw new InputException("'" + host + "' is not a host name, like github.example.com");
    }
    return at(isCloud(host) ? "https://api." + host : "https://" + host + "/api/v3");
  }

  /** Whether GitHub itself runs this host. */
  public static boolean isCloud(String host) {
    String name = host.toLowerCase(Locale.ROOT);
    return name.equals("github.com") || name.endsWith(".ghe.com");
  }

  /** Asks a site, with no token, whether it is Gitea or an Enterprise Server; null for neither. */
  public static @Nullable Server detect(String site, Proxies proxies, TimeLimit limit)
      throws InterruptedException {
    Server gitea = at(site + "/api/v1");
    Server enterprise = at(site + "/api/v3");
    HttpExchange exchange = new HttpExchange(proxies);
    try {
      Reply version = exchange.peek(gitea.url("version"), limit);
      if (version.field("version") != null || version.text().contains("Only signed in user")) {
        return gitea;
      }
      Reply meta = exchange.peek(enterprise.url("meta"), limit);
      boolean isEnterprise =
          meta.field("installed_version") != null
              || meta.headers().get("X-GitHub-Enterprise-Version") != null;
      return isEnterprise ? enterprise : null;
    } catch (IOException unreachable) {
      return null;
    }
  }

  public boolean isGitea() {
    return api.encodedPath().endsWith("/api/v1");
  }

  /** Whether this looks like the address of a site, and not of its API. */
  boolean lacksApiPath() {
    return api.encodedPath().equals("/") && !api.host().startsWith("api.");
  }

  public boolean isLoopback() {
    return Proxies.isLoopback(api);
  }

  /** The name that git remotes and gh know this server by, with no port. */
  public String host() {
    String site = api.host().replaceFirst("^api\\.", "");
    return isCloud(site) ? site : api.host();
  }

  HttpUrl url(String... segments) {
    HttpUrl.Builder url = api.newBuilder();
    Arrays.stream(segments).forEach(url::addPathSegment);
    return url.build();
  }

  boolean serves(HttpUrl url) {
    return url.scheme().equals(api.scheme())
        && url.host().equals(api.host())
        && url.port() == api.port();
  }

  @Override
  public String toString() {
    return api.toString().replaceAll("/$", "");
  }
}
