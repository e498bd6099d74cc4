package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that never finish an answer. Without the limit, each of these commands takes minutes. */
@Timeout(45)
@Tag("slow")
class TimeoutTest {
  @TempDir Path root;

  private static ServerSocket serve(boolean drips) throws IOException {
    ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    BasicThreadFactory.builder()
        .namingPattern("drip")
        .daemon(true)
        .build()
        .newThread(
            () -> {
              try {
                while (drips) {
                  Socket client = server.accept();
                  BasicThreadFactory.builder()
                      .namingPattern("drip")
                      .daemon(true)
                      .build()
                      .newThread(() -> drip(client))
                      .start();
                }
              } catch (IOException closed) {
                // The test is over.
              }
            })
        .start();
    return server;
  }

  private static void drip(Socket client) {
    try (client) {
      client
          .getOutputStream()
          .write("HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n".getBytes(UTF_8));
      while (true) {
        client.getOutputStream().write(' ');
        Thread.sleep(200);
      }
    } catch (IOException | InterruptedException gone) {
      // The client has given up.
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, dispatch --runner h100 --comment 7",
    "true, fleet --runner h100 --dashboard --comment 7",
    "true, fleet --dashboard",
    "false, dispatch --kube-node gpu-01",
    "true, dispatch --kube-node gpu-01"
  })
  void theWholeCommandEnds(boolean drips, String command) throws IOException {
    try (ServerSocket server = serve(drips)) {
      String address = "http://127.0.0.1:" + server.getLocalPort();
      Files.writeString(
          root.resolve("config"),
          "current-context: c\ncontexts: [{name: c, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: '"
              + address
              + "'}}]");
      Map<String, String> environment =
          Map.of(
              "GITHUB_API_URL",
              address,
              "GITHUB_REPOSITORY",
              "acme/kernels",
              "GH_ENTERPRISE_TOKEN",
              "a-token",
              "KUBECONFIG",
              "config");
      Run run =
          Run.at(Clock.systemUTC(), root, environment, (command + " --timeout 2s").split(" "));
      assertThat(run.exitCode()).as(run.err()).isEqualTo(3);
      assertThat(run.out() + run.err()).containsAnyOf("no reply in time", "--timeout");
    }
  }

  @Test
  void hostsThatWaitTheirTurnShareTheTime() throws IOException {
    CaseFolder folder = new CaseFolder(root);
    FakeMachine.tool(folder.tools(), "ssh", "#!/bin/sh\nexec sleep 600\n");
    String hosts = IntStream.range(0, 200).mapToObj(n -> " --ssh gpu-" + n).collect(joining());
    Run run =
        Run.at(
            Clock.systemUTC(),
            root,
            folder.environment(),
            ("dispatch --format json --timeout 3s" + hosts).split(" "));
    assertThat(run.json().get("nodes").findValuesAsText("id"))
        .hasSize(200)
        .containsOnly("run-timeout");
  }
}
