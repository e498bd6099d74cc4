package dev.runnerprobe.testing.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A GitHub App on a {@link FakeForge}. It checks each JWT, and gives out tokens that last an hour.
 */
public final class FakeApp {
  public static final String ID = "4242";
  public static final String LOGIN = "gpu-watch[bot]";
  public static final KeyPair KEY = newKey();

  private final Map<String, Instant> expiries = new ConcurrentHashMap<>();
  private final FakeForge forge;

  FakeApp(FakeForge forge) {
    this.forge = forge;
    forge.route("GET /app", asked -> Replies.json(200, Bodies.app(ID, "gpu-watch")));
    forge.route(
        "GET ~/installation", asked -> Replies.json(200, Bodies.installation(77, ID, "gpu-watch")));
    forge.route(
        "POST /app/installations/77/access_tokens",
        asked -> {
          String token = "installation-" + UUID.randomUUID();
          Instant expiry =
              forge.clock().instant().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
          expiries.put(token, expiry);
          forge.actAs(LOGIN);
          return Replies.json(201, Map.of("token", token, "expires_at", expiry.toString()));
        });
  }

  public static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A private key as GitHub gives it out: PKCS #1, which is PKCS #8 without its first 26 bytes. */
  public static String pem(KeyPair key) {
    byte[] pkcs8 = key.getPrivate().getEncoded();
    return pem("RSA PRIVATE KEY", Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
  }

  public static String pem(String kind, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der));
  }

  /** The tokens that were given out. */
  public Set<String> tokens() {
    return expiries.keySet();
  }

  static boolean isOwnRoute(String line) {
    return line.matches("\\w+ /app(/.*)?|GET .*/installation");
  }

  boolean acceptsToken(String token) {
    return forge.clock().instant().isBefore(expiries.getOrDefault(token, Instant.MIN));
  }

  /**
   * GitHub's rules: RS256, the App as issuer, issued in the past, and at most ten minutes to live.
   */
  static boolean acceptsJwt(String jwt) {
    String[] parts = jwt.split("\\.");
    if (parts.length != 3) {
      return false;
    }
    try {
      Base64.Decoder decoder = Base64.getUrlDecoder();
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initVerify(KEY.getPublic());
      signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
      JsonNode claims = Bodies.JSON.readTree(decoder.decode(parts[1]));
      long now = Instant.now().getEpochSecond();
      return signature.verify(decoder.decode(parts[2]))
          && Bodies.JSON.readTree(decoder.decode(parts[0])).path("alg").asText().equals("RS256")
          && claims.path("iss").asText().equals(ID)
          && claims.path("iat").asLong() <= now
          && claims.path("exp").asLong() > now
          && claims.path("exp").asLong() <= now + 600;
    } catch (GeneralSecurityException | IOException e) {
      return false;
    }
  }
}
