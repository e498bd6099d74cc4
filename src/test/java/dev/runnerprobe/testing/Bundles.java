package dev.runnerprobe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import okio.ByteString;

/** What {@code mvn package -Pbundle} has made. A test that asks for it is skipped without it. */
public final class Bundles {
  private Bundles() {}

  public static Path archive() throws IOException {
    return find("runnerprobe-*-linux-*.tar.gz");
  }

  public static Path wheel() throws IOException {
    return find("runnerprobe-*.whl");
  }

  /** One that is older than the jar is of an earlier build. */
  private static Path find(String glob) throws IOException {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Path.of("target").toAbsolutePath(), glob)) {
      for (Path file : files) {
        if (file.toFile().lastModified() >= new File("target/runnerprobe.jar").lastModified()) {
          return file;
        }
      }
    }
    return abort("needs -Pbundle");
  }

  /** The files of a release of acme/runnerprobe, on loopback. */
  public static final class Release implements AutoCloseable {
    public final List<String> asked = new CopyOnWriteArrayList<>();
    private final HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    /** With a wrong checksum, unless it is intact. */
    public Release(boolean intact) throws IOException {
      byte[] bundle = Files.readAllBytes(archive());
      String name = archive().getFileName().toString();
      String sum = intact ? ByteString.of(bundle).sha256().hex() : "0".repeat(64);
      Map<String, byte[]> files =
          Map.of(name, bundle, "SHA256SUMS", (sum + "  " + name + "\n").getBytes(UTF_8));
      String folder = "/acme/runnerprobe/releases/download/v" + name.split("-")[1] + "/";
      server.createContext(
          folder,
          exchange -> {
            String file = exchange.getRequestURI().getPath().substring(folder.length());
            asked.add(file);
            exchange.sendResponseHeaders(200, files.get(file).length);
            exchange.getResponseBody().write(files.get(file));
            exchange.close();
          });
      server.start();
    }

    public int port() {
      return server.getAddress().getPort();
    }

    public String site() {
      return "http://127.0.0.1:" + port();
    }

    @Override
    public void close() {
      server.stop(0);
    }
  }
}
