package dev.runnerprobe.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.http.TrustedAuthorities;
import dev.runnerprobe.text.TimeLimit;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One HTTP exchange that an interrupt can end. It follows no redirect and resends no write. */
public final class HttpExchange {
  static final int BODY_LIMIT = 32 << 20;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("forge-http").daemon(true).build());
  private final Proxies proxies;
  private final OkHttpClient http;

  /**
   * As a request's tag, it takes the body as it comes, whatever its size. A retry calls it again.
   */
  public interface BodyReader {
    void read(InputStream body) throws IOException;
  }

  public HttpExchange(Proxies proxies) {
    this.proxies = proxies;
    this.http =
        TrustedAuthorities.client(proxies.environment())
            .dispatcher(new Dispatcher(threads))
            .proxySelector(proxies)
            .proxyAuthenticator((route, challenge) -> signedForProxy(challenge.request()))
            .followRedirects(false)
            // GitHub ends a request of its own accord after 10 s.
            .readTimeout(Duration.ofSeconds(20))
            .build();
  }

  private @Nullable Request signedForProxy(Request request) {
    return Proxies.signed(request, proxies.credentials(request.url()));
  }

  Reply exchange(Request request, Duration limit) throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    // A bad variable is reported from here, not from OkHttp's thread. Under TLS the password goes
    // with the request for a tunnel, since the server would see it in this one.
    Request signed = signedForProxy(request);
    Request sent = signed == null || request.isHttps() ? request : signed;
    Call call = http.newCall(sent.newBuilder().header("User-Agent", "runnerprobe").build());
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    // A blocked socket ignores interrupts, so another thread does the blocking.
    call.enqueue(new Receiver(reply));
    try {
      return reply.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (TimeoutException e) {
      throw new IOException("no reply in time", e);
    } finally {
      if (!reply.isDone()) {
        call.cancel();
      }
    }
  }

  /** Sends all at once. A request that gets no reply is left out. */
  <K> Map<K, Reply> exchangeAll(Map<K, Request> requests, Duration limit)
      throws InterruptedException {
    Map<K, Reply> replies = new ConcurrentHashMap<>();
    List<Callable<Reply>> calls = new ArrayList<>();
    requests.forEach((key, request) -> calls.add(() -> replies.put(key, exchange(request, limit))));
    threads.invokeAll(calls);
    return replies;
  }

  /** A quick GET with no token. */
  public Reply peek(HttpUrl url, TimeLimit limit) throws IOException, InterruptedException {
    return exchange(
        new Request.Builder().url(url).build(), limit.capWithGrace(Duration.ofSeconds(5)));
  }

  /** OkHttp resends any body that is not one-shot, after a dropped connection or a 503. */
  static RequestBody once(@Nullable JsonNode json) {
    byte[] bytes = json == null ? new byte[0] : json.toString().getBytes(UTF_8);
    return new RequestBody() {
      @Override
      public @Nullable MediaType contentType() {
        return json == null ? null : MediaType.get("application/json");
      }

      @Override
      public long contentLength() {
        return bytes.length;
      }

      @Override
      public boolean isOneShot() {
        return true;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.write(bytes);
      }
    };
  }

  private record Receiver(CompletableFuture<Reply> reply) implements Callback {
    @Override
    public void onFailure(Call call, IOException failure) {
      reply.completeExceptionally(failure);
    }

    @Override
    public void onResponse(Call call, Response response) {
      Reply whole;
      try (response) {
        InputStream bytes = response.body().byteStream();
        BodyReader reader = response.code() == 200 ? call.request().tag(BodyReader.class) : null;
        if (reader != null) {
          reader.read(bytes);
        }
        byte[] body = bytes.readNBytes(BODY_LIMIT);
        whole = new Reply(response.code(), response.headers(), body);
      } catch (IOException | RuntimeException | OutOfMemoryError failure) {
        reply.completeExceptionally(failure);
        return;
      }
      reply.complete(whole);
    }
  }
}
