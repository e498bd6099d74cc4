package dev.runnerprobe.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Forwards connections from a Unix socket to a port on loopback. */
public final class SocketRelay implements AutoCloseable {
  private final ServerSocketChannel listener;

  public SocketRelay(Path socket, int port) throws IOException {
    listener =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(socket));
    untilClosed(
        () -> {
          while (true) {
            SocketChannel client = listener.accept();
            SocketChannel server =
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            server.setOption(StandardSocketOptions.TCP_NODELAY, true);
            untilClosed(() -> copy(client, server));
            untilClosed(() -> copy(server, client));
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private static Void copy(SocketChannel from, SocketChannel to) throws IOException {
    try (from;
        to) {
      for (ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
          from.read(buffer) >= 0;
          buffer.clear()) {
        to.write(buffer.flip());
      }
    }
    return null;
  }

  /** A closed channel ends the work with an exception, which the task swallows. */
  private static void untilClosed(Callable<Void> work) {
    Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }
}
