package dev.runnerprobe.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.http.TrustedAuthorities;
import dev.runnerprobe.registry.RegistryException.Kind;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Json;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends requests within limits on time and size, and follows redirects without credentials. */
final class RegistryHttp {
  /** Registries take manifests of up to 4 MiB. A config with a long history has some 100 KB. */
  static final int MOST_BYTES = 8 << 20;

  private static final int MOST_REDIRECTS = 5;

  /** An answer whose body has been read. */
  static final class Answer {
    final Response head;
    final byte[] body;
    final boolean redirected;

    private Answer(Response head, byte[] body, boolean redirected) {
      this.head = head;
      this.body = body;
      this.redirected = redirected;
    }
  }

  private final Proxies proxies;
  private final Duration timeout;
  private final OkHttpClient client;

  /** By server, why it did not answer. It is not asked again. */
  private final Map<String, String> unreachable = new HashMap<>();

  private final Set<String> answering = new HashSet<>();
  private Duration lost = Duration.ZERO;

  /**
   * @param timeout how long one request may take. Once servers that do not answer have cost that
   *     much, a new one gets a quarter of it; once they have cost twice that, none is tried
   */
  RegistryHttp(Map<String, String> environment, Duration timeout) {
    Proxies chosen = new Proxies(environment);
    this.proxies = chosen;
    this.timeout = timeout;
    this.client =
        TrustedAuthorities.client(environment)
            .followRedirects(false)
            .proxySelector(chosen)
            .proxyAuthenticator(
                (route, asked) ->
                    Proxies.signed(asked.request(), chosen.credentials(asked.request().url())))
            .build();
  }

  Answer send(Request request) throws RegistryException, InterruptedException {
    Answer answer = exchange(request, false);
    for (int count = 0; answer.head.isRedirect(); count++) {
      HttpUrl from = answer.head.request().url();
      String location = answer.head.header("Location");
      HttpUrl to = location == null ? null : from.resolve(location);
      if (to == null || count == MOST_REDIRECTS) {
        throw RegistryException.refused(server(from) + " redirects without an end");
      }
      checkReferral(from, to);
      Request.Builder next = new Request.Builder().url(to);
      request.headers("Accept").forEach(types -> next.header("Accept", types));
      answer = exchange(next.build(), true);
    }
    return answer;
  }

  /** Only a server on loopback may send us to loopback, and only loopback may do without TLS. */
  static void checkReferral(HttpUrl from, HttpUrl to) throws RegistryException {
    if (Proxies.isLoopback(to) ? !Proxies.isLoopback(from) : !to.isHttps()) {
      throw RegistryException.refused(
          "%s sends us to %s://%s, which is not safe to follow"
              .formatted(server(from), to.scheme(), server(to)));
    }
  }

  static JsonNode json(byte[] content, String what) throws RegistryException {
    try {
      return Json.MAPPER.readTree(content);
    } catch (IOException malformed) {
      throw RegistryException.refused(what + " is not valid JSON");
    }
  }

  /** Without the path and query, which may hold a signature. */
  static String server(HttpUrl url) {
    return url.host() + (url.port() == HttpUrl.defaultPort(url.scheme()) ? "" : ":" + url.port());
  }

  private Answer exchange(Request request, boolean redirected)
      throws RegistryException, InterruptedException {
    String server = server(request.url());
    Duration limit = limitFor(request.url());
    Call call = client.newCall(request.newBuilder().header("User-Agent", "runnerprobe").build());
    FutureTask<Answer> task = new FutureTask<>(() -> receive(call, redirected));
    // OkHttp's own time-outs do not end the look-up of a name.
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    long start = System.nanoTime();
    thread.start();
    try {
      Answer answer = task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
      answering.add(server);
      if (answer.body.length > MOST_BYTES) {
        throw RegistryException.refused(
            server + " sent more than the limit of " + (MOST_BYTES >> 20) + " MiB");
      }
      return answer;
    } catch (ExecutionException | TimeoutException failure) {
      lost = lost.plusNanos(System.nanoTime() - start);
      String why = server + " cannot be reached (" + cause(failure.getCause()) + ")";
      unreachable.put(server, why);
      throw new RegistryException(Kind.NO_ANSWER, why);
    } finally {
      call.cancel();
    }
  }

  private Duration limitFor(HttpUrl url) throws RegistryException {
    String server = server(url);
    try {
      proxies.proxyFor(url);
    } catch (InputException badVariable) {
      throw new RegistryException(Kind.NO_ANSWER, String.join("; ", badVariable.lines()));
    }
    String why = unreachable.get(server);
    if (why != null) {
      throw new RegistryException(Kind.NO_ANSWER, why);
    }
    if (answering.contains(server) || lost.compareTo(timeout) < 0) {
      return timeout;
    }
    if (lost.compareTo(timeout.multipliedBy(2)) < 0) {
      return timeout.dividedBy(4);
    }
    throw new RegistryException(
        Kind.NO_ANSWER, server + " was not asked, since other registries cannot be reached");
  }

  private static Answer receive(Call call, boolean redirected) throws IOException {
    try (Response response = call.execute()) {
      return new Answer(
          response, response.body().byteStream().readNBytes(MOST_BYTES + 1), redirected);
    }
  }

  private static String cause(@Nullable Throwable failure) {
    if (failure == null) {
      return "no answer in time";
    }
    if (failure instanceof UnknownHostException) {
      return "its name is not known";
    }
    return failure instanceof SSLException
        ? "TLS failed; Java may not trust its certificate"
        : "the connection failed";
  }
}
