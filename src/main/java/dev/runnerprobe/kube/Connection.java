package dev.runnerprobe.kube;

import dev.runnerprobe.github.Proxies;
import dev.runnerprobe.text.InputException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.net.URI;
import java.util.Map;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Builds fabric8's HTTP client, with the environment's proxies and {@code tls-server-name}. */
final class Connection extends OkHttpClientFactory {
  /** Waits of 0.1 s, doubling. Each request can be sent twice: a Job's name is fixed beforehand. */
  private static final int RETRIES = 4;

  private final Config config;
  private final Proxies proxies;
  private final HttpUrl server;

  Connection(Config config, Map<String, String> environment) {
    this.config = config;
    this.proxies = new Proxies(environment);
    HttpUrl parsed = HttpUrl.parse(config.getMasterUrl());
    if (parsed == null) {
      throw new InputException("the kubeconfig's server is no http or https address");
    }
    this.server = parsed;
  }

  /** The server as the user knows it. */
  String name() {
    return server.host() + ":" + server.port();
  }

  /** Where requests go. TLS asks for this host and checks it. */
  HttpUrl address() {
    return Kubeconfig.isSet(config.getTlsServerName())
        ? server.newBuilder().host(config.getTlsServerName()).build()
        : server;
  }

  HttpClient open() throws Trouble {
    config.setRequestRetryBackoffLimit(RETRIES);
    config.setUserAgent("runnerprobe");
    try {
      HttpClient.Factory factory = this;
      return factory.newBuilder(config).build();
    } catch (RuntimeException e) {
      throw new Trouble(
          "kube-unreachable",
          "The kubeconfig's certificates or proxy cannot be used.",
          Api.rootCause(e),
          "Check the context with kubectl get nodes.");
    }
  }

  @Override
  protected void additionalConfig(OkHttpClient.Builder builder) {
    String alias = address().host();
    builder.dns(host -> Dns.SYSTEM.lookup(host.equals(alias) ? server.host() : host));
    if (config.getHttpsProxy() == null) {
      URI uri = server.uri();
      String credentials = proxies.credentials(server);
      builder
          .proxy(proxies.select(uri).get(0))
          .proxyAuthenticator(
              (route, challenge) ->
                  credentials == null || challenge.request().header("Proxy-Authorization") != null
                      ? null
                      : challenge
                          .request()
                          .newBuilder()
                          .header("Proxy-Authorization", credentials)
                          .build());
    }
  }
}
