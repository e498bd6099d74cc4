package dev.runnerprobe.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** The proxies of {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, read as gh does. */
public final class Proxies extends ProxySelector {
  private static final Pattern OCTETS =
      Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(?!$)|$)){4}");
  private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.+)]|([^:]+))(?::(\\d+))?");

  private final Map<String, String> environment;

  public Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The variables that it goes by. */
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public List<Proxy> select(URI uri) {
    HttpUrl url = requireNonNull(HttpUrl.get(uri));
    if (isExempt(url)) {
      return List.of(Proxy.NO_PROXY);
    }
    HttpUrl proxy = proxyFor(url);
    return proxy == null
        ? ProxySelector.getDefault().select(uri)
        : List.of(
            new Proxy(
                Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {
    // There is no other proxy to turn to, and the call itself reports the failure.
  }

  /**
   * Null where no variable names one for this address.
   *
   * @throws InputException if the variable's value cannot be used
   */
  public @Nullable HttpUrl proxyFor(HttpUrl url) {
    String name = url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String value = variable(name);
    if (value.isEmpty() || isExempt(url)) {
      return null;
    }
    HttpUrl proxy = HttpUrl.parse(value.contains("://") ? value : "http://" + value);
    if (proxy == null || proxy.isHttps()) {
      // The value is not quoted, since it may hold a password.
      throw new InputException(
          name
              + " must be an address like http://HOST:PORT; SOCKS and TLS to the proxy are not supported");
    }
    return proxy;
  }

  /** The value of {@code Proxy-Authorization}, where the proxy's address has a user. */
  public @Nullable String credentials(HttpUrl url) {
    HttpUrl proxy = proxyFor(url);
    return proxy == null || proxy.username().isEmpty()
        ? null
        : Credentials.basic(proxy.username(), proxy.password(), UTF_8);
  }

  /** The request with these credentials; null where there are none, or they have been tried. */
  public static @Nullable Request signed(Request request, @Nullable String credentials) {
    return credentials == null || request.header("Proxy-Authorization") != null
        ? null
        : request.newBuilder().header("Proxy-Authorization", credentials).build();
  }

  private boolean isExempt(HttpUrl url) {
    return isLoopback(url)
        || Stream.of(variable("NO_PROXY").toLowerCase(Locale.ROOT).split(","))
            .map(String::strip)
            .anyMatch(entry -> covers(entry, url));
  }

  private static boolean covers(String entry, HttpUrl url) {
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      return sharePrefix(range.group(1), url.host(), Integer.parseInt(range.group(2)));
    }
    Matcher parts = WITH_PORT.matcher(entry);
    if (!parts.matches()) {
      return entry.equals(url.host());
    }
    String name =
        requireNonNullElse(parts.group(1), parts.group(2)).replaceFirst("^\\*(?=\\.)", "");
    boolean port = parts.group(3) == null || parts.group(3).equals(String.valueOf(url.port()));
    return port
        && (name.equals("*")
            || name.equals(url.host())
            || url.host().endsWith(name.startsWith(".") ? name : "." + name));
  }

  private static boolean sharePrefix(String network, String host, int bits) {
    byte[] one = address(network);
    byte[] other = address(host);
    return one.length > 0
        && one.length == other.length
        && new BigInteger(1, one).xor(new BigInteger(1, other)).bitLength()
            <= one.length * 8 - bits;
  }

  /** Empty for a name, which is not looked up. */
  private static byte[] address(String text) {
    try {
      return OCTETS.matcher(text).matches()
          ? InetAddress.getByName(text).getAddress()
          : text.contains(":") ? InetAddress.getByName("[" + text + "]").getAddress() : new byte[0];
    } catch (UnknownHostException malformed) {
      return new byte[0];
    }
  }

  private String variable(String name) {
    String value = environment.getOrDefault(name, "");
    return (value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value)
        .strip();
  }

  public static boolean isLoopback(HttpUrl url) {
    return url.host().matches("localhost|127(\\.\\d+){3}|::1");
  }
}
