package dev.runnerprobe.testing.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Passes requests to the API server as the service account, and loses some of the replies. */
public final class FlakyGateway implements AutoCloseable {
  /** What becomes of a reply. The server has the request in each case. */
  public enum Fate {
    PASSED,
    LOST,
    /** A watch ends with no event. */
    ENDED,
    /** A watch is told that its version is too old. */
    EXPIRED
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool(Kubelet::daemon);

  /** {@code fates} is given such as {@code POST /apis/batch/v1/...}. */
  public FlakyGateway(ControlPlane plane, Function<String, Fate> fates) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> pass(plane, exchange, fates));
    server.setExecutor(threads);
    server.start();
  }

  public String cluster() {
    return "{server: 'http://127.0.0.1:" + server.getAddress().getPort() + "'}";
  }

  private static void pass(ControlPlane plane, HttpExchange exchange, Function<String, Fate> fates)
      throws IOException {
    String method = exchange.getRequestMethod();
    String path = exchange.getRequestURI().toString();
    try (exchange) {
      var reply =
          plane.stream(
              method, path, new String(exchange.getRequestBody().readAllBytes(), UTF_8), false);
      try (InputStream body = reply.body()) {
        Fate fate = fates.apply(method + " " + path);
        if (fate == Fate.LOST) {
          return;
        }
        exchange.sendResponseHeaders(reply.statusCode(), 0);
        OutputStream out = exchange.getResponseBody();
        out.flush();
        if (fate == Fate.EXPIRED) {
          out.write(
              "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"code\":410}}\n"
                  .getBytes(UTF_8));
        }
        byte[] buffer = new byte[8192];
        for (int count = 0; fate == Fate.PASSED && count >= 0; count = body.read(buffer)) {
          out.write(buffer, 0, count);
          out.flush();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
