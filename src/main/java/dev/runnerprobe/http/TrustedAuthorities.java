package dev.runnerprobe.http;

import dev.runnerprobe.text.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The certificate authorities to trust besides Java's own: those in {@code SSL_CERT_FILE}, and the
 * system's where Java has no trust store, as in a bundle for Linux.
 */
public final class TrustedAuthorities {
  /** Debian's, Red Hat's and SUSE's. */
  private static final List<String> SYSTEM_FILES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem");

  private TrustedAuthorities() {}

  /** The PEM files that have them; none where Java's own are all. */
  public static List<Path> files(Map<String, String> environment) {
    boolean javaHasNone =
        System.getProperty("javax.net.ssl.trustStore") == null
            && !Files.exists(
                Path.of(System.getProperty("java.home"), "lib", "security", "cacerts"));
    return Stream.concat(
            Stream.of(Path.of(environment.getOrDefault("SSL_CERT_FILE", "")))
                .filter(Files::isRegularFile),
            SYSTEM_FILES.stream()
                .map(Path::of)
                .filter(file -> javaHasNone && Files.isRegularFile(file))
                .limit(1))
        .toList();
  }

  /** A client that trusts them. Throws {@link InputException} for a file that is not PEM. */
  public static OkHttpClient.Builder client(Map<String, String> environment) {
    List<Path> files = files(environment);
    if (files.isEmpty()) {
      return new OkHttpClient.Builder();
    }
    try {
      List<Certificate> all = new ArrayList<>(List.of(manager(null).getAcceptedIssuers()));
      for (Path file : files) {
        all.addAll(
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(Files.readAllBytes(file))));
      }
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (Certificate certificate : all) {
        store.setCertificateEntry(String.valueOf(store.size()), certificate);
      }
      X509TrustManager manager = manager(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {manager}, null);
      return new OkHttpClient.Builder().sslSocketFactory(context.getSocketFactory(), manager);
    } catch (GeneralSecurityException | IOException e) {
      throw new InputException(
          "cannot read the certificates of " + files + " (see SSL_CERT_FILE): " + e.getMessage(),
          e);
    }
  }

  /** With no store, Java's own. */
  private static X509TrustManager manager(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
