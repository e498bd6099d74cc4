package dev.runnerprobe.github;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.HttpExchange.BodyReader;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.text.Durations;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Carries the token, retries, rate limits and ETags for all requests to one repository. For one
 * thread. Every failure is a {@link ForgeException}.
 */
public final class Client {
  /** How long a comment or a dry run waits out faults and rate limits. */
  public static final Duration SHORT_TIMEOUT = Duration.ofMinutes(5);

  static final String API_VERSION = "2022-11-28";

  /** With waits that double from half a second, this outlasts a fault of 15 s. */
  private static final int TRIES = 6;

  /** A server that was never reached is more likely mistyped than down. */
  private static final int FIRST_CONTACT_TRIES = 3;

  private static final int MAX_REDIRECTS = 5;
  static final int MAX_PAGES = 100;
  private static final Duration WRITE_GAP = Duration.ofSeconds(1);
  private static final Duration CALL_LIMIT = Duration.ofMinutes(2);
  private static final Duration STREAM_LIMIT = Duration.ofMinutes(10);
  private static final Duration LEAST_CALL_LIMIT = Duration.ofSeconds(5);

  private final HttpExchange exchange;
  private final Map<HttpUrl, Reply> tagged = new HashMap<>();
  private final Quota quota = new Quota();
  private final Repository repository;
  private final Authentication authentication;
  private final Timing timing;
  private final Consumer<String> notes;
  private final ErrorExplainer explainer;
  private Instant deadline;
  private Instant nextWrite = Instant.EPOCH;
  private Instant limitedUntil = Instant.EPOCH;
  private Duration skew = Duration.ZERO;
  private boolean contacted;
  private boolean hardDeadline;

  /**
   * Whether the API gave no answer when the command's time was over, so that asking again would
   * only wait.
   */
  private boolean unresponsive;

  private @Nullable String login;
  private boolean loginAsked;
  private boolean lacksUserScope;

  /** Long waits are reported to {@code notes}. */
  public Client(
      Repository repository,
      Authentication authentication,
      Proxies proxies,
      Timing timing,
      Consumer<String> notes) {
    this.repository = repository;
    this.authentication = authentication;
    this.exchange = new HttpExchange(proxies);
    this.timing = timing;
    this.notes = notes;
    this.explainer = new ErrorExplainer(repository, authentication);
    this.deadline = timing.deadline(CALL_LIMIT);
  }

  public Repository repository() {
    return repository;
  }

  public Quota quota() {
    return quota;
  }

  /** From now on, a retry or rate limit that would last past this moment is a failure. */
  public void waitNoLongerThan(Instant moment) {
    deadline = timing.limit().cap(moment);
    hardDeadline = false;
  }

  /** The same, for a moment that is so far from now. */
  public void waitNoLongerThan(Duration time) {
    waitNoLongerThan(timing.after(time));
  }

  /** As {@link #waitNoLongerThan}, but calls are cut off then too, and writes are not spaced. */
  public void cutOffAt(Instant moment) {
    deadline = moment;
    hardDeadline = true;
  }

  /** The time by the server's clock, which ours may be far from. */
  public Instant serverNow() {
    return timing.now().plus(skew);
  }

  /** The token's user; null where the server does not say, as for GITHUB_TOKEN. */
  public @Nullable String login() throws InterruptedException {
    if (authentication instanceof GitHubApp app) {
      return app.login(this);
    }
    if (!loginAsked) {
      try {
        login = get(Purpose.USER, repository.server().url("user")).field("login");
        if (login == null) {
          throw unreadable(Purpose.USER);
        }
      } catch (ForgeException e) {
        if (!e.isDenied() && e.status() != 401) {
          throw e;
        }
        lacksUserScope =
            repository.server().isGitea()
                && String.valueOf(e.finding().evidence()).contains("read:user");
      }
      loginAsked = true;
    }
    return login;
  }

  /** Whether the token is a Gitea user's that may not ask whose it is. */
  public boolean lacksUserScope() throws InterruptedException {
    return login() == null && lacksUserScope;
  }

  /** A conditional GET: where nothing changed, the earlier reply comes back at no cost in quota. */
  Reply get(Purpose purpose, HttpUrl url) throws InterruptedException {
    Request.Builder request = request(url);
    Reply earlier = tagged.get(url);
    if (earlier != null) {
      request.header("If-None-Match", requireNonNull(earlier.headers().get("ETag")));
    }
    Reply reply = send(purpose, request.build(), true);
    if (reply.status() == 304 && earlier != null) {
      return earlier;
    }
    if (reply.headers().values("ETag").stream().anyMatch(tag -> tag.matches("[ -~]+"))) {
      tagged.put(url, reply);
    }
    return reply;
  }

  /** The items of all pages: those under {@code key}, or of a bare array where it is empty. */
  List<JsonNode> list(Purpose purpose, HttpUrl first, String key) throws InterruptedException {
    return list(purpose, first, key, MAX_PAGES);
  }

  List<JsonNode> list(Purpose purpose, HttpUrl first, String key, int pages)
      throws InterruptedException {
    List<JsonNode> items = new ArrayList<>();
    HttpUrl url = first;
    for (int page = 0; url != null && page < pages; page++) {
      Reply reply = get(purpose, url);
      JsonNode found = key.isEmpty() ? reply.json() : reply.json().path(key);
      if (!found.isArray() && !found.isNull()) {
        throw unreadable(purpose);
      }
      found.forEach(items::add);
      url = reply.nextPage(url);
    }
    return items;
  }

  /** Follows a redirect to storage without the token. Each retry asks for a fresh address. */
  Reply download(Purpose purpose, HttpUrl url) throws InterruptedException {
    return send(purpose, request(url).build(), true);
  }

  void download(Purpose purpose, HttpUrl url, BodyReader reader) throws InterruptedException {
    send(purpose, request(url).tag(BodyReader.class, reader).build(), true);
  }

  /**
   * Tries these downloads side by side, once each, and returns those that worked. {@link #download}
   * retries and explains the others.
   */
  Map<HttpUrl, Reply> downloadAtOnce(Purpose purpose, List<HttpUrl> urls)
      throws InterruptedException {
    Map<HttpUrl, Reply> done = new HashMap<>();
    Map<HttpUrl, Request> hop = new LinkedHashMap<>();
    if (timing.reached(limitedUntil)) {
      for (HttpUrl url : urls) {
        hop.put(url, authorized(purpose, request(url).build()));
      }
    }
    for (int hops = 0; hops < 2; hops++) {
      Map<HttpUrl, Request> sent = new LinkedHashMap<>(hop);
      hop.clear();
      exchange
          .exchangeAll(sent, callLimit())
          .forEach(
              (url, reply) -> {
                Request request = requireNonNull(sent.get(url));
                if (request.header("Authorization") != null) {
                  noteContact(reply);
                  Duration wait = RateLimits.waitFor(reply, serverNow(), 0);
                  limitedUntil =
                      wait == null
                          ? limitedUntil
                          : Collections.max(List.of(limitedUntil, timing.after(wait)));
                }
                Request next = redirect(purpose, request, reply);
                if (next != null) {
                  hop.put(url, next);
                } else if (reply.status() == 200) {
                  done.put(url, reply);
                }
              });
    }
    return done;
  }

  /**
   * Sends a write.
   *
   * @param repeatable whether a second arrival changes nothing; if not, it is resent only where the
   *     server is known not to have acted
   */
  Reply write(
      Purpose purpose, String method, HttpUrl url, @Nullable JsonNode body, boolean repeatable)
      throws InterruptedException {
    Request request = request(url).method(method, HttpExchange.once(body)).build();
    if (purpose == Purpose.APP) {
      // Making a token changes nothing in the repository, so it delays no other write.
      return send(purpose, request, repeatable);
    }
    awaitWriteTurn();
    try {
      return send(purpose, request, repeatable);
    } finally {
      nextWrite = timing.after(WRITE_GAP);
    }
  }

  public void pause(Duration time) throws InterruptedException {
    timing.sleep(time);
  }

  /** GitHub asks for a second between writes. */
  public void awaitWriteTurn() throws InterruptedException {
    timing.sleepUntil(hardDeadline ? Instant.EPOCH : timing.limit().cap(nextWrite));
  }

  ForgeException unreadable(Purpose purpose) {
    return new ForgeException(
        FindingKind.BAD_REPLY,
        "The reply, when asked to " + purpose.action + ", is not what the API describes.",
        null,
        "Check that %s is the API's address: Enterprise Server ends in /api/v3, Gitea in /api/v1."
            .formatted(repository.server()));
  }

  private Request.Builder request(HttpUrl url) {
    return new Request.Builder()
        .url(url)
        .header("Accept", "application/vnd.github+json")
        .header("X-GitHub-Api-Version", API_VERSION);
  }

  /** Called for each try, since an App's token may expire during a wait. */
  private Request authorized(Purpose purpose, Request request) throws InterruptedException {
    return request
        .newBuilder()
        .header("Authorization", authentication.header(this, purpose))
        .build();
  }

  private Reply send(Purpose purpose, Request request, boolean repeatable)
      throws InterruptedException {
    for (int tries = 1; ; tries++) {
      if (timing.limit().isOver() && (unresponsive || callLimit().isZero())) {
        throw new ForgeException(
            FindingKind.RUN_TIMEOUT,
            "The time of --timeout was over before "
                + repository.server()
                + " could be asked to "
                + purpose.action
                + ".",
            null,
            "Check that the server answers, or raise --timeout.");
      }
      Duration pause = Duration.ofMillis(250L << tries);
      ForgeException failure;
      boolean again;
      boolean overdue = timing.limit().isOver();
      try {
        Reply reply = sendWithinLimits(purpose, request);
        if (reply.status() < 300 || reply.status() == 304) {
          return reply;
        }
        failure = explainer.explain(purpose, reply);
        again = repeatable && failure.isTransient();
        pause = requireNonNullElse(RateLimits.retryAfter(reply, serverNow()), pause);
      } catch (IOException e) {
        failure = lost(purpose, e);
        unresponsive = timing.limit().isOver() && !purpose.isDownload() && (overdue || !contacted);
        again = (repeatable || neverSent(e)) && (contacted || tries < FIRST_CONTACT_TRIES);
      }
      if (!again || tries == TRIES || timing.after(pause).isAfter(deadline)) {
        throw failure;
      }
      timing.sleep(pause);
    }
  }

  private Reply sendWithinLimits(Purpose purpose, Request request)
      throws IOException, InterruptedException {
    String evidence = null;
    for (int tries = 0; tries < TRIES && awaitRateLimit(); tries++) {
      Reply reply = follow(purpose, authorized(purpose, request));
      Duration wait = RateLimits.waitFor(reply, serverNow(), tries);
      if (wait == null) {
        return reply;
      }
      limitedUntil = timing.after(wait);
      evidence = explainer.evidence(reply);
    }
    throw new ForgeException(
        FindingKind.RATE_LIMITED,
        "The token is over a rate limit for the next " + limitLeft() + ".",
        evidence,
        "Try again then, or raise --timeout to wait for it. GITHUB_TOKEN has 1,000 requests an"
            + " hour for each repository; a user's token has 5,000.");
  }

  /** False where the limit outlasts the deadline. */
  private boolean awaitRateLimit() throws InterruptedException {
    if (timing.reached(limitedUntil)) {
      return true;
    }
    if (limitedUntil.isAfter(deadline)) {
      return false;
    }
    notes.accept("Over a rate limit; waiting " + limitLeft());
    timing.sleepUntil(limitedUntil);
    return true;
  }

  private String limitLeft() {
    return Durations.format(Duration.between(timing.now(), limitedUntil).plusMillis(999));
  }

  private Reply follow(Purpose purpose, Request first) throws IOException, InterruptedException {
    Request request = first;
    for (int hops = 0; ; hops++) {
      boolean streamed = request.tag(BodyReader.class) != null;
      Reply reply =
          exchange.exchange(
              request, streamed ? timing.limit().capWithGrace(STREAM_LIMIT) : callLimit());
      boolean fromApi = request.header("Authorization") != null;
      if (fromApi) {
        noteContact(reply);
      } else if (reply.status() >= 400 && reply.status() != 404 && reply.status() != 410) {
        // An expired signature, say: no fault of the token, and a fresh address may work.
        throw new IOException("the storage host answered HTTP " + reply.status());
      }
      Request next = redirect(purpose, request, reply);
      if (next == null || hops == MAX_REDIRECTS) {
        return reply;
      }
      request = next;
    }
  }

  private @Nullable Request redirect(Purpose purpose, Request request, Reply reply) {
    String location = reply.headers().get("Location");
    HttpUrl target = location == null ? null : request.url().resolve(location);
    if (target == null || reply.status() / 100 != 3 || reply.status() == 304) {
      return null;
    }
    boolean storage = purpose.isDownload();
    // A renamed repository answers reads with 301 and writes with 307.
    boolean renamed = reply.status() == (request.body() == null ? 301 : 307);
    if (repository.server().serves(target) && (renamed || (!storage && request.body() == null))) {
      return request.newBuilder().url(target).build();
    }
    return storage
        ? new Request.Builder()
            .url(target)
            .tag(BodyReader.class, request.tag(BodyReader.class))
            .build()
        : null;
  }

  private void noteContact(Reply reply) {
    contacted = true;
    quota.note(reply);
    Instant date = reply.headers().getInstant("Date");
    if (date != null) {
      skew = Duration.between(timing.now(), date);
    }
  }

  private Duration callLimit() {
    Duration left = Duration.between(timing.now(), deadline);
    return hardDeadline
        ? left
        : timing
            .limit()
            .capWithGrace(
                Collections.min(
                    List.of(CALL_LIMIT, Collections.max(List.of(left, LEAST_CALL_LIMIT)))));
  }

  private ForgeException lost(Purpose purpose, IOException cause) {
    String words = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    return new ForgeException(
        neverSent(cause) ? FindingKind.FORGE_UNREACHABLE : FindingKind.FORGE_UNAVAILABLE,
        "No answer from %s%s when asked to %s."
            .formatted(
                repository.server(),
                purpose.isDownload() ? " or its storage host" : "",
                purpose.action),
        authentication.hideIn(words).replaceAll("\\?\\S+", ""),
        cause instanceof SSLHandshakeException
            ? "If the server has a private certificate, set SSL_CERT_FILE to a PEM file with its authority."
            : "Check the network and --api-url, then try again.");
  }

  private static boolean neverSent(IOException failure) {
    return failure instanceof ConnectException
        || failure instanceof UnknownHostException
        || failure instanceof NoRouteToHostException
        || failure instanceof SSLHandshakeException
        || failure instanceof SSLPeerUnverifiedException;
  }
}
