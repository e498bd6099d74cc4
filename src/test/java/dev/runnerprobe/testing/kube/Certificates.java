package dev.runnerprobe.testing.kube;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One self-signed certificate, which serves loopback and signs clients. */
record Certificates(Path folder) {
  static Certificates make(Path folder) throws IOException, InterruptedException {
    Certificates made = new Certificates(folder);
    made.openssl("genrsa -out accounts.key 2048");
    made.openssl("ecparam -name prime256v1 -genkey -noout -out server.key");
    made.openssl(
        "req -x509 -new -key server.key -out server.crt -days 2 -subj /CN=loopback -addext subjectAltName=IP:127.0.0.1,DNS:api.test");
    made.openssl(
        "pkcs12 -export -in server.crt -inkey server.key -out server.p12 -passout pass:test");
    return made;
  }

  /**
   * Writes client.crt, and its key as k3s writes it (sec1.key) and as OpenSSL 3 does (pkcs8.key).
   */
  void client(String user) throws IOException, InterruptedException {
    openssl("ecparam -name prime256v1 -genkey -noout -out sec1.key");
    openssl("pkcs8 -topk8 -nocrypt -in sec1.key -out pkcs8.key");
    openssl("req -new -key sec1.key -out client.csr -subj /CN=" + user);
    openssl(
        "x509 -req -in client.csr -CA server.crt -CAkey server.key -set_serial 2 -days 2 -out client.crt");
  }

  SSLContext context() throws IOException, GeneralSecurityException {
    char[] password = "test".toCharArray();
    KeyStore store = KeyStore.getInstance(folder.resolve("server.p12").toFile(), password);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  SSLContext trustOnly() throws IOException, GeneralSecurityException {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(folder.resolve("server.p12").toFile(), "test".toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private void openssl(String words) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    command.add(0, Programs.require("openssl").toString());
    Subprocess.Result result =
        new Subprocess(command, folder, System.getenv()).run("", Duration.ofMinutes(1));
    if (!result.succeeded()) {
      throw new IOException(words + ": " + result.err());
    }
  }
}
