package dev.runnerprobe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real sshd on loopback, and a real ssh that reads only this folder's settings. */
public final class Sshd implements AutoCloseable {
  private final Path folder;
  private final int port;
  private final Process server;

  /** Every host name leads to this server. Its logins have {@link #tools} first on their PATH. */
  public Sshd(Path folder) throws Exception {
    this.folder = folder;
    for (String key : List.of("host", "user", "stranger")) {
      new ProcessBuilder(
              Programs.require("ssh-keygen").toString(), "-q", "-t", "ed25519", "-N", "", "-f", key)
          .directory(folder.toFile())
          .start()
          .waitFor();
    }
    port = Programs.freePort();
    Files.createDirectories(tools());
    Files.writeString(
        folder.resolve("sshd_config"),
        """
        ListenAddress 127.0.0.1:%d
        HostKey %s/host
        AuthorizedKeysFile %2$s/user.pub
        PidFile none
        StrictModes no
        MaxStartups 100
        SetEnv PATH=%s:/usr/bin:/bin RUNNERPROBE_ROOT=%2$s HOME=%2$s
        """
            .formatted(port, folder, tools()));
    Files.writeString(
        folder.resolve("known"), "server " + Files.readString(folder.resolve("host.pub")));
    configure("");
    FakeMachine.tool(
        folder.resolve("client"),
        "ssh",
        "#!/bin/sh\nexec '%s' -F '%s/config' \"$@\"\n".formatted(Programs.require("ssh"), folder));
    if (System.getProperty("user.name").equals("root")) {
      // Debian's sshd wants it, and only its service makes it.
      Files.createDirectories(Path.of("/run/sshd"));
    }
    server =
        new ProcessBuilder(
                Programs.require("sshd").toString(), "-D", "-e", "-f", folder + "/sshd_config")
            .redirectError(folder.resolve("log").toFile())
            .start();
    awaitPort();
  }

  /** Puts these lines before the client's usual settings. */
  public void configure(String lines) throws IOException {
    Files.writeString(
        folder.resolve("config"),
        """
        %s
        Host *
          HostName 127.0.0.1
          Port %d
          HostKeyAlias server
          UserKnownHostsFile %s/known
          GlobalKnownHostsFile /dev/null
          IdentitiesOnly yes
          IdentityAgent none
        Host * !stranger
          IdentityFile %3$s/user
        Host stranger
          IdentityFile %3$s/stranger
        """
            .formatted(lines, port, folder));
  }

  public Path tools() {
    return folder.resolve("tools");
  }

  /** A PATH on which ssh reaches this server. */
  public String path() {
    return folder.resolve("client") + ":" + System.getenv("PATH");
  }

  private void awaitPort() throws Exception {
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException notYet) {
        assertThat(server.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
        Thread.sleep(50);
      }
    }
  }

  @Override
  public void close() {
    server.descendants().forEach(ProcessHandle::destroy);
    server.destroy();
  }
}
