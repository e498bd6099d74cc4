package dev.runnerprobe.kube;

import dev.runnerprobe.text.Decoding;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;

/** A client key in the form that OpenSSL 3 writes, which fabric8 reads only where it is RSA. */
final class Pkcs8Key {
  private static final Pattern PEM = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)");

  private Pkcs8Key() {}

  /** Empty where the user has no key, or one in another form. */
  static Optional<KeyManager[]> managers(Config config)
      throws IOException, GeneralSecurityException {
    Matcher pem =
        PEM.matcher(Decoding.text(bytes(config.getClientKeyData(), config.getClientKeyFile())));
    if (!pem.find()) {
      return Optional.empty();
    }
    byte[] certificates = bytes(config.getClientCertData(), config.getClientCertFile());
    Certificate[] chain =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(certificates))
            .toArray(Certificate[]::new);
    if (chain.length == 0) {
      throw new CertificateException("the client's key has no certificate");
    }
    PrivateKey key =
        KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    char[] noPassword = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("client", key, noPassword, chain);
    KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
    factory.init(store, noPassword);
    return Optional.of(factory.getKeyManagers());
  }

  private static byte[] bytes(@Nullable String data, @Nullable String file) throws IOException {
    return Kubeconfig.isSet(data) || Kubeconfig.isSet(file)
        ? CertUtils.getInputStreamFromDataOrFile(data, file).readAllBytes()
        : new byte[0];
  }
}
