package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.io.IOUtils;

/** Carries connections from a container's loopback to the server, through a Unix socket. */
final class ResultsRelay {
  private static final String SOCKET = "results.sock";
  private static final String SCRIPT =
      """
      // Forwards the run's cache and artifact calls to the socket beside this file.
      // Nothing here keeps Node alive: a call that is under way does that itself.
      const net = require('net');
      const socket = require('path').join(__dirname, '%s');
      net.createServer({noDelay: true}, client => {
        const server = net.connect(socket);
        for (const [from, to] of [[client, server], [server, client]]) {
          from.unref().on('error', () => to.destroy()).pipe(to);
        }
      })
        // On the host's network the port is taken, by the server itself.
        .on('error', () => {})
        .listen({host: '%s', port: %s, exclusive: true})
        .unref();
      """;

  private ResultsRelay() {}

  /** Relays until its threads are interrupted, and returns the script for the container's side. */
  static Path open(Path folder, InetSocketAddress server, Executor threads) throws IOException {
    Path script = Files.createDirectories(folder).resolve("results.cjs");
    Files.deleteIfExists(script);
    Files.writeString(script, SCRIPT.formatted(SOCKET, server.getHostString(), server.getPort()));
    // The container may run as any user. The token still guards each call.
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rw-r--r--"));
    ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      bind(listener, folder);
    } catch (IOException error) {
      listener.close();
      throw error;
    }
    threads.execute(() -> accept(listener, server, threads));
    return script;
  }

  /** A socket's path has about 100 bytes at most, so it is bound through a short link. */
  private static void bind(ServerSocketChannel listener, Path folder) throws IOException {
    Path near = Files.createTempDirectory(Path.of("/tmp"), "runnerprobe");
    try {
      Path link = Files.createSymbolicLink(near.resolve("to"), folder.toAbsolutePath());
      Path socket = link.resolve(SOCKET);
      Files.deleteIfExists(socket);
      listener.bind(UnixDomainSocketAddress.of(socket));
      Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
    } finally {
      Trees.delete(near);
    }
  }

  private static void accept(
      ServerSocketChannel listener, InetSocketAddress server, Executor threads) {
    try (listener) {
      while (true) {
        SocketChannel client = listener.accept();
        threads.execute(() -> relay(client, server, threads));
      }
    } catch (IOException | RejectedExecutionException ended) {
      // The run is over.
    }
  }

  private static void relay(SocketChannel client, InetSocketAddress address, Executor threads) {
    try (client;
        SocketChannel server = SocketChannel.open(address)) {
      server.setOption(StandardSocketOptions.TCP_NODELAY, true);
      threads.execute(() -> copy(client, server));
      copy(server, client);
    } catch (IOException | RejectedExecutionException ended) {
      // The client sees its connection close, and reports that.
    }
  }

  /** The JDK's streams on a channel share one lock, so that a read would hold up a write. */
  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    try {
      while (from.read(buffer.clear()) >= 0) {
        buffer.flip();
        while (buffer.hasRemaining()) {
          to.write(buffer);
        }
      }
      to.shutdownOutput();
    } catch (IOException broken) {
      IOUtils.closeQuietly(to);
    }
  }
}
