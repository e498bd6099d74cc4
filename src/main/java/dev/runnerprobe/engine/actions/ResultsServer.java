package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code @actions/cache} and {@code @actions/artifact} for one run, on loopback, from the
 * stores of the built-in actions. It starts when it is first asked for, and is safe for threads.
 */
public final class ResultsServer {
  private static final String HOST = "127.0.0.1";

  private final Artifacts artifacts;
  private final CacheStore caches;
  private final Map<Path, Path> scripts = new HashMap<>();
  private @Nullable Started started;
  private @Nullable Twirp calls;
  private boolean closed;

  private record Started(
      HttpServer http, ExecutorService threads, String url, String token, BlobService blobs) {}

  ResultsServer(Artifacts artifacts, CacheStore caches) {
    this.artifacts = artifacts;
    this.caches = caches;
  }

  /** What an action needs in its environment. {@code ACTIONS_RUNTIME_TOKEN} is a secret. */
  public synchronized Map<String, String> variables() throws IOException {
    Started server = start();
    return Map.of(
        "ACTIONS_RESULTS_URL",
        server.url(),
        // Early releases of cache 4 never call this address, but have no cache without it.
        "ACTIONS_CACHE_URL",
        server.url(),
        "ACTIONS_CACHE_SERVICE_V2",
        "true",
        "ACTIONS_RUNTIME_TOKEN",
        server.token());
  }

  /**
   * The variables to lay over an action's environment, so that its uploads go to no proxy: Azure's
   * client makes no exception for loopback. There are none where no proxy is set.
   */
  public static Map<String, String> proxyBypass(Map<String, String> environment) {
    if (Stream.of(
            "http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
        .allMatch(name -> environment.getOrDefault(name, "").isEmpty())) {
      return Map.of();
    }
    // That client prefers the upper case. Setting it anew would hide the user's own list.
    String name = environment.getOrDefault("NO_PROXY", "").isEmpty() ? "no_proxy" : "NO_PROXY";
    String hosts = environment.getOrDefault(name, "");
    return Map.of(name, hosts.isEmpty() ? HOST : hosts + "," + HOST);
  }

  /**
   * Opens a way from a container, which has a loopback of its own. The folder gets a socket and a
   * script, and may be mounted under any path of up to 90 bytes. Asking again changes nothing.
   *
   * @return the script, for {@code node --require}; the same {@link #variables} then hold there
   */
  public synchronized Path forwardFrom(Path folder) throws IOException {
    Started server = start();
    Path script = scripts.get(folder);
    if (script == null) {
      script = ResultsRelay.open(folder, server.http().getAddress(), server.threads());
      scripts.put(folder, script);
    }
    return script;
  }

  /** Cuts off calls that are under way, and drops uploads that were not finalized. */
  void close() {
    Started server;
    synchronized (this) {
      closed = true;
      server = started;
      started = null;
    }
    if (server != null) {
      server.http().stop(0);
      // An interrupt closes the channels of the relays too.
      server.threads().shutdownNow();
      server.blobs().discardAll();
    }
  }

  private Started start() throws IOException {
    if (closed) {
      throw new ActionFailure("the run has ended");
    }
    if (started == null) {
      String token = token();
      InetAddress loopback = InetAddress.getByAddress(HOST, new byte[] {127, 0, 0, 1});
      HttpServer http = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
      String url = "http://" + HOST + ":" + http.getAddress().getPort() + "/";
      ExecutorService threads = Executors.newCachedThreadPool(ResultsServer::daemon);
      Started server = new Started(http, threads, url, token, new BlobService(url));
      http.createContext("/", exchange -> handle(server, exchange));
      http.setExecutor(threads);
      http.start();
      started = server;
    }
    return started;
  }

  private void handle(Started server, HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = requireNonNullElse(exchange.getRequestURI().getPath(), "");
      if (path.startsWith("/" + BlobService.PATH)) {
        server.blobs().handle(exchange);
      } else {
        calls(server).handle(exchange);
      }
    }
  }

  /** Most runs make no call, and so need not load Jackson. */
  private synchronized Twirp calls(Started server) {
    if (calls == null) {
      calls =
          new Twirp(
              server.token(),
              Map.of(
                  "CacheService",
                  new CacheService(caches, server.blobs(), artifacts.folder()).methods(),
                  "ArtifactService",
                  new ArtifactService(artifacts, server.blobs()).methods()));
    }
    return calls;
  }

  /** Clients only decode it, and we compare it whole, so random bytes do for the signature. */
  private static String token() throws IOException {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String header = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    String claims =
        "{\"scp\":\"Actions.Results:" + ArtifactService.RUN + ":" + ArtifactService.JOB + "\"}";
    return String.join(
        ".",
        base64.encodeToString(header.getBytes(UTF_8)),
        base64.encodeToString(claims.getBytes(UTF_8)),
        BlobService.signature());
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "results");
    thread.setDaemon(true);
    return thread;
  }
}
