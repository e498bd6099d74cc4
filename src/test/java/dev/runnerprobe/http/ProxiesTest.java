package dev.runnerprobe.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.github.HttpExchange;
import dev.runnerprobe.text.TimeLimit;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  /** What a proxy on loopback is sent for this address. It refuses, and passes nothing on. */
  private static List<String> seenByProxy(String variable, String address) throws Exception {
    try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      FutureTask<List<String>> seen =
          new FutureTask<>(
              () -> {
                try (Socket client = proxy.accept()) {
                  List<String> head =
                      new BufferedReader(
                              new java.io.InputStreamReader(client.getInputStream(), UTF_8))
                          .lines()
                          .takeWhile(line -> !line.isEmpty())
                          .toList();
                  client
                      .getOutputStream()
                      .write(
                          "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                  return head;
                }
              });
      new Thread(seen).start();
      HttpExchange exchange =
          new HttpExchange(
              new Proxies(Map.of(variable, "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort())));
      try {
        assertThat(exchange.peek(HttpUrl.get(address), TimeLimit.NONE).status()).isEqualTo(502);
      } catch (IOException noTunnel) {
        assertThat(noTunnel).hasMessageContaining("502");
      }
      return seen.get(10, TimeUnit.SECONDS);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS_PROXY, https://forge.invalid/api, CONNECT forge.invalid:443 HTTP/1.1",
    "http_proxy, http://forge.invalid/api, GET http://forge.invalid/api HTTP/1.1"
  })
  void requestsGoToTheProxyWithItsPassword(String variable, String address, String line)
      throws Exception {
    assertThat(seenByProxy(variable, address))
        .startsWith(line)
        .contains("Proxy-Authorization: Basic bWU6cEBzcw==");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                    | a.invalid       | true
          ''                    | localhost       | false
          ''                    | 127.0.0.2       | false
          ''                    | [::1]           | false
          *                     | a.invalid       | false
          b.invalid, A.invalid  | a.invalid       | false
          a.invalid             | git.a.invalid   | false
          a.invalid             | ba.invalid      | true
          .a.invalid            | a.invalid       | true
          *.a.invalid           | git.a.invalid   | false
          a.invalid:443         | a.invalid       | false
          a.invalid:8443        | a.invalid       | true
          192.0.2.0/25          | 192.0.2.127     | false
          192.0.2.0/25          | 192.0.2.128     | true
          192.0.2.0/25          | a.invalid       | true
          2001:db8::/32         | [2001:db8::5]   | false
          """)
  void loopbackAndWhatNoProxyNamesAreNotProxied(String exempt, String host, boolean proxied) {
    Proxies proxies = new Proxies(Map.of("https_proxy", "proxy.invalid:3128", "NO_PROXY", exempt));
    assertThat(proxies.select(URI.create("https://" + host)).get(0).type())
        .isEqualTo(proxied ? Proxy.Type.HTTP : Proxy.Type.DIRECT);
  }

  @Test
  void aProxyOfAnotherKindIsRefusedWithoutShowingItsPassword() {
    Proxies proxies = new Proxies(Map.of("HTTPS_PROXY", "socks5://me:secret@proxy.invalid"));
    assertThatThrownBy(() -> proxies.proxyFor(HttpUrl.get("https://forge.invalid")))
        .hasMessageContaining("HTTPS_PROXY")
        .hasMessageNotContaining("secret");
  }
}
