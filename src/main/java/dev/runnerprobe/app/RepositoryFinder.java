package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Server;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.text.InputException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the repository and its server as gh does: flags, then variables, then git remotes. */
public final class RepositoryFinder {
  private static final Pattern NAMED =
      Pattern.compile("(?:([^/@]+)/)?([\\w][\\w.-]*)/(?!\\.+$)([\\w.-]+?)(?:\\.git)?");
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?<scheme>[a-z+]+)://)?(?:[^/]*@)?(?<host>[\\w.-]+)(?<port>:\\d+(?=/.*/))?[:/]"
              + "(?<prefix>(?:[^/]*/)*?)(?<owner>\\w[\\w.-]*)/(?!\\.+$)(?<name>[\\w.-]+?)(?:\\.git)?/?");
  private static final List<String> REMOTE_ORDER = List.of("origin", "github", "upstream");

  /**
   * A repository as it was written down.
   *
   * @param site the web address, where the text was an address whose kind of server is unknown
   */
  private record Mention(@Nullable String host, @Nullable String site, String owner, String name) {}

  private final ForgeOptions options;
  private final CommandContext context;

  public RepositoryFinder(ForgeOptions options, CommandContext context) {
    this.options = options;
    this.context = context;
  }

  public Repository find() throws InterruptedException {
    Server given = givenServer();
    String text =
        Stream.of(
                options.repo(), context.variable("GH_REPO"), context.variable("GITHUB_REPOSITORY"))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    Mention mention = text == null ? fromRemotes(given) : parse(text.strip());
    return new Repository(serverOf(mention, given), mention.owner(), mention.name());
  }

  /** A pasted address can name any host, so its server must be one that the user already has. */
  Repository at(RunAddress.Home home) throws InterruptedException {
    Server given = givenServer();
    String host = home.host();
    Server server;
    if (given != null && appliesTo(given, host)) {
      server = given;
    } else {
      server = host.equals("github.com") ? Server.ofHost(host) : ownServer();
      if (server == null || !server.host().equals(host)) {
        throw new InputException(
            "the run is on %s, which is not this repository's server; to send it your token, pass --api-url or set GH_HOST"
                .formatted(host));
      }
    }
    return new Repository(server, home.owner(), home.name());
  }

  private boolean appliesTo(Server given, String host) {
    return options.apiUrl() != null || given.isLoopback() || given.host().equals(host);
  }

  private @Nullable Server ownServer() throws InterruptedException {
    try {
      return find().server();
    } catch (InputException noRepository) {
      return null;
    }
  }

  /** Whether the user gave this server's API address in so many words. */
  boolean wasGiven(Server server) {
    String url = apiUrl();
    return url != null && Server.at(url).toString().equals(server.toString());
  }

  private @Nullable String apiUrl() {
    return options.apiUrl() != null ? options.apiUrl() : context.variable("GITHUB_API_URL");
  }

  private @Nullable Server givenServer() {
    String host = context.variable("GH_HOST");
    String url = apiUrl();
    Server byUrl = url == null ? null : Server.at(url);
    // Actions sets GITHUB_API_URL in every job; a GH_HOST beside it is the user's own choice.
    boolean hostWins =
        options.apiUrl() == null && (byUrl == null || !byUrl.host().equalsIgnoreCase(host));
    return host != null && hostWins ? Server.ofHost(host) : byUrl;
  }

  private Server serverOf(Mention mention, @Nullable Server given) throws InterruptedException {
    String host = mention.host();
    if (host == null) {
      return given == null ? Server.ofHost("github.com") : given;
    }
    if (given != null && appliesTo(given, host)) {
      return given;
    }
    if (mention.site() == null || Server.isCloud(host)) {
      return Server.ofHost(host);
    }
    Server detected =
        Server.detect(mention.site(), new Proxies(context.environment()), context.timeLimit());
    if (detected == null) {
      throw new InputException(
          ("%s does not answer as GitHub or Gitea: pass --repo OWNER/NAME, and --api-url for a"
                  + " server other than github.com")
              .formatted(host));
    }
    return detected;
  }

  private static Mention parse(String text) {
    Matcher named = NAMED.matcher(text);
    if (named.matches()) {
      return new Mention(named.group(1), null, named.group(2), named.group(3));
    }
    Mention address = address(text);
    if (address == null) {
      throw new InputException(
          "'%s' is not a repository, like OWNER/NAME or HOST/OWNER/NAME"
              .formatted(text.replaceAll("//[^/]*@", "//")));
    }
    return address;
  }

  /** The web address of the server in a remote's address; null where it names none. */
  static @Nullable String siteOf(String remote) {
    Mention mention = address(remote);
    return mention == null ? null : mention.site();
  }

  private static @Nullable Mention address(String url) {
    Matcher parts = ADDRESS.matcher(url);
    if (!url.contains(":") || !parts.matches()) {
      return null;
    }
    String host =
        parts
            .group("host")
            .toLowerCase(Locale.ROOT)
            // "github.com-work" is the usual ssh alias for a second account.
            .replaceFirst("^(?:ssh\\.|www\\.)?github\\.com(?:-\\w+)?$", "github.com");
    String scheme = requireNonNullElse(parts.group("scheme"), "ssh");
    String port = requireNonNullElse(parts.group("port"), "");
    String site =
        scheme.startsWith("http")
            ? scheme + "://" + host + port + "/" + parts.group("prefix")
            : "https://" + host;
    return new Mention(host, site.replaceAll("/$", ""), parts.group("owner"), parts.group("name"));
  }

  private Mention fromRemotes(@Nullable Server given) throws InterruptedException {
    // "gh repo set-default" leaves its choice in the remote's settings.
    String chosen = git("config", "--get-regexp", "^remote\\..*\\.gh-resolved$");
    List<Mention> remotes =
        git("remote", "-v")
            .lines()
            .map(line -> line.split("\\s+"))
            .filter(fields -> fields.length > 2 && fields[2].equals("(fetch)"))
            .sorted(Comparator.comparing(fields -> -rank(fields[0], chosen)))
            .map(fields -> resolved(address(fields[1]), fields[0], chosen))
            .filter(Objects::nonNull)
            .toList();
    if (remotes.isEmpty()) {
      throw new InputException(
          "no repository: pass --repo OWNER/NAME, set GH_REPO, or run this in a clone that has a"
              + " remote on GitHub or Gitea");
    }
    String wanted = given == null ? "github.com" : given.host();
    Mention best = remotes.get(0);
    return given == null && !chosen.isBlank()
        ? best
        : remotes.stream().filter(each -> wanted.equals(each.host())).findFirst().orElse(best);
  }

  private static int rank(String remote, String chosen) {
    return chosen.contains("remote." + remote + ".gh-resolved ")
        ? REMOTE_ORDER.size()
        : REMOTE_ORDER.indexOf(remote);
  }

  private static @Nullable Mention resolved(@Nullable Mention remote, String name, String chosen) {
    Matcher other =
        Pattern.compile(Pattern.quote("remote." + name + ".gh-resolved ") + "(\\S+)/(\\S+)")
            .matcher(chosen);
    return remote != null && other.find()
        ? new Mention(remote.host(), remote.site(), other.group(1), other.group(2))
        : remote;
  }

  private String git(String... arguments) throws InterruptedException {
    return ExternalProgram.output(context, "git", arguments);
  }
}
