package dev.runnerprobe.kube;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.http.TrustedAuthorities;
import dev.runnerprobe.text.TimeLimit;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import java.net.Proxy;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Builds fabric8's HTTP client, with the environment's proxies and {@code tls-server-name}. */
final class Connection extends OkHttpClientFactory {
  /** Waits of 0.1 s, doubling. Each request can be sent twice: a Job's name is fixed beforehand. */
  private static final int RETRIES = 4;

  private final Kubeconfig kubeconfig;
  private final Map<String, String> environment;
  private final boolean inAction;
  private final Config config;
  private final HttpUrl server;
  private final @Nullable Proxy proxy;
  private final @Nullable String proxyCredentials;

  /** It sends nothing, but refuses a proxy that cannot be used. */
  Connection(Kubeconfig kubeconfig, Map<String, String> environment, boolean inAction) {
    this.kubeconfig = kubeconfig;
    this.environment = environment;
    this.inAction = inAction;
    this.config = kubeconfig.config();
    this.server = Kubeconfig.address(config.getMasterUrl());
    // A proxy that the kubeconfig names takes precedence over the environment's, and fabric8 sets
    // it.
    Proxies proxies = new Proxies(config.getHttpsProxy() == null ? environment : Map.of());
    this.proxy = config.getHttpsProxy() == null ? proxies.select(server.uri()).get(0) : null;
    this.proxyCredentials = proxies.credentials(server);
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

  /** It runs the user's exec plugin, if there is one. */
  HttpClient open(TimeLimit limit) throws KubeException, InterruptedException {
    Credentials.signIn(kubeconfig, environment, inAction, limit);
    config.setRequestRetryBackoffLimit(RETRIES);
    config.setUserAgent("runnerprobe");
    if (!Kubeconfig.isSet(config.getCaCertData()) && !Kubeconfig.isSet(config.getCaCertFile())) {
      TrustedAuthorities.files(environment).stream()
          .findFirst()
          .ifPresent(file -> config.setCaCertFile(file.toString()));
    }
    try {
      HttpClient.Factory factory = this;
      Optional<KeyManager[]> keys = Pkcs8Key.managers(config);
      if (keys.isEmpty()) {
        return factory.newBuilder(config).build();
      }
      config.setClientKeyData(null);
      config.setClientKeyFile(null);
      return factory
          .newBuilder(config)
          .sslContext(keys.get(), SSLUtils.trustManagers(config))
          .build();
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new KubeException(
          FindingKind.KUBE_UNREACHABLE,
          "The kubeconfig's certificates or proxy cannot be used.",
          Api.rootCause(e),
          "Check the context with kubectl get nodes.");
    }
  }

  @Override
  protected void additionalConfig(OkHttpClient.Builder builder) {
    String alias = address().host();
    builder.dns(host -> Dns.SYSTEM.lookup(host.equals(alias) ? server.host() : host));
    if (proxy != null) {
      builder
          .proxy(proxy)
          .proxyAuthenticator(
              (route, challenge) -> Proxies.signed(challenge.request(), proxyCredentials));
    }
  }
}
