package dev.runnerprobe.engine.git;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches from other repositories for one run, in which a ref always leads to the same commit. */
public final class RemoteRepositories {
  private static final Duration TIME_TO_ANSWER = Duration.ofMinutes(1);
  private static final String TOKEN = "RUNNERPROBE_GIT_TOKEN";

  private final RemoteAccess access;
  private final CommitCache cache;
  private final Map<String, String> environment;
  private final String forgeToken;
  private final Map<RemoteRef, CachedCommit> commits = new ConcurrentHashMap<>();
  private final Map<RemoteRef, ReentrantLock> locks = new ConcurrentHashMap<>();

  /** What a ref leads to on the server. */
  private record Tip(String id, String ref) {}

  /**
   * Touches no file until it is asked.
   *
   * @param forgeToken for the repository's own forge alone; empty to leave signing in to git
   */
  public RemoteRepositories(
      RemoteAccess access, Path cache, Map<String, String> environment, String forgeToken) {
    this.access = access;
    this.cache = new CommitCache(cache);
    this.environment = environment;
    this.forgeToken = forgeToken;
  }

  public RemoteAccess access() {
    return access;
  }

  /** Asks no server. */
  public @Nullable CachedCommit cached(RemoteRef wanted) {
    return cache.last(wanted);
  }

  /**
   * Blocks while it fetches. Where the server does not answer, the cache does, and the log says so.
   *
   * @param token empty for the usual one
   */
  public CachedCommit get(RemoteRef wanted, String token, Consumer<String> log)
      throws IOException, InterruptedException {
    ReentrantLock lock = locks.computeIfAbsent(wanted, any -> new ReentrantLock());
    lock.lockInterruptibly();
    try {
      CachedCommit commit = commits.get(wanted);
      if (commit == null) {
        commit = find(wanted, token, log);
        cache.markUsed(wanted, commit);
        commits.put(wanted, commit);
      }
      return commit;
    } finally {
      lock.unlock();
    }
  }

  private CachedCommit find(RemoteRef wanted, String token, Consumer<String> log)
      throws IOException, InterruptedException {
    CachedCommit last = cache.last(wanted);
    if (last != null && (wanted.isCommitId() || !access.fetch())) {
      return last;
    }
    if (!access.fetch()) {
      throw new IOException(notCached(wanted));
    }
    Git git = online(new Git(cache.made(), environment), wanted.site(), token);
    String listing;
    try {
      listing = list(wanted, git);
    } catch (IOException silent) {
      if (last == null) {
        throw silent;
      }
      log.accept(
          "warning: " + wanted.name() + " is taken from the cache, since " + silent.getMessage());
      return last;
    }
    Tip tip = wanted.isCommitId() ? new Tip(wanted.ref(), "") : tip(wanted, listing);
    CachedCommit commit = cache.find(wanted, tip.id, tip.ref);
    if (commit == null) {
      log.accept("Fetching " + wanted.name() + " from " + wanted.site());
      commit = cache.add(wanted, tip.ref, draft -> fetch(wanted, tip, git.in(draft)));
    }
    if (!commit.equals(last)) {
      cache.remember(wanted, commit);
    }
    return commit;
  }

  public static String notCached(RemoteRef wanted) {
    return wanted.name() + " is not in the cache, and fetching is off; run once with --fetch";
  }

  /**
   * Git for a site. It is given the token only if that site asks for a login, and does not store
   * it.
   */
  public Git online(Git git, String site, String token) {
    String secret =
        token.isEmpty() && access.serverIsTrusted() && site.equals(access.serverUrl())
            ? forgeToken
            : token;
    String helper = "credential." + site + ".helper=";
    return secret.isEmpty()
        ? git.online()
        : git.online()
            .with(
                List.of(
                    helper,
                    helper
                        + "!f() { echo username=x-access-token; printf 'password=%s\\n' \"$"
                        + TOKEN
                        + "\"; }; f"),
                Map.of(TOKEN, secret));
  }

  private static String list(RemoteRef wanted, Git git) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("ls-remote", "--symref"));
    // These spare the server a list of every pull request.
    if (wanted.candidates().size() > 1) {
      arguments.addAll(List.of("--heads", "--tags"));
    }
    arguments.addAll(List.of("--", wanted.url()));
    wanted.candidates().forEach(name -> arguments.addAll(List.of(name, name + "^{}")));
    Subprocess.Result result = git.start("", arguments, TIME_TO_ANSWER);
    if (result.succeeded()) {
      return result.out();
    }
    String said =
        result.timedOut()
            ? "no answer within a minute"
            : result
                .err()
                .strip()
                .lines()
                .filter(line -> line.startsWith("fatal: "))
                .findFirst()
                .orElse(result.err().strip())
                .replaceFirst("^fatal: ", "");
    boolean refused =
        said.matches(
            "(?is).*(?:could not read Username|Authentication failed|not found|error: 40[134]).*");
    throw new IOException(
        refused
            ? wanted.url()
                + " is not there, or needs a login; check the name and --actions-url, or sign git in to that site"
            : wanted.url() + " cannot be read: " + said);
  }

  private static Tip tip(RemoteRef wanted, String listing) throws IOException {
    Map<String, String> ids = new HashMap<>();
    String defaultBranch = "";
    for (String[] fields :
        listing
            .lines()
            .map(line -> line.split("\t", 2))
            .filter(each -> each.length == 2)
            .toList()) {
      if (!fields[0].startsWith("ref: ")) {
        ids.put(fields[1], fields[0]);
      } else if (fields[1].equals("HEAD")) {
        defaultBranch = fields[0].substring("ref: ".length());
      }
    }
    for (String name : wanted.candidates()) {
      String id = ids.getOrDefault(name + "^{}", ids.get(name));
      if (id != null) {
        return new Tip(id, name.equals("HEAD") ? defaultBranch : name);
      }
    }
    throw new IOException(
        wanted.ref().isEmpty()
            ? wanted.url() + " has no default branch"
            : wanted.url()
                + " has no tag or branch \""
                + wanted.ref()
                + "\""
                + (wanted.ref().matches("\\p{XDigit}{7,39}")
                    ? "; a commit needs its full id"
                    : ""));
  }

  private static String fetch(RemoteRef wanted, Tip tip, Git git)
      throws IOException, InterruptedException {
    RemoteRef.History history = wanted.taken();
    git.run(
        "init",
        "--bare",
        "--template=",
        tip.id.length() > 40 ? "--object-format=sha256" : "--quiet");
    List<String> arguments =
        new ArrayList<>(List.of("fetch", "--quiet", "--no-tags", "--no-recurse-submodules"));
    if (history.depth() > 0) {
      arguments.add("--depth=" + history.depth());
    }
    arguments.addAll(
        List.of(
            "--", wanted.url(), "+" + (tip.ref.isEmpty() ? tip.id : tip.ref) + ":refs/wanted/tip"));
    if (history.depth() == 0) {
      arguments.add("+refs/heads/*:refs/heads/*");
    }
    if (history.depth() == 0 || history.tags()) {
      arguments.add("+refs/tags/*:refs/tags/*");
    }
    try {
      git.feed("", arguments);
    } catch (IOException e) {
      String said = String.valueOf(e.getMessage()).replace(" in " + git.folder(), "");
      throw new IOException(
          said.contains("not our ref") ? wanted.url() + " has no commit " + tip.id : said, e);
    }
    return git.run("rev-parse", "--verify", "refs/wanted/tip^{commit}").strip();
  }
}
