package dev.runnerprobe.github;

import dev.runnerprobe.text.InputException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;

/** Reads a GitHub App's private key. */
public final class AppKey {
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([^-]+)-----END");

  /**
   * The DER of PKCS #8 for RSA, with the two lengths left open, up to the PKCS #1 key that it
   * holds.
   */
  private static final String PKCS8_START = "3082%04x020100300d06092a864886f70d01010105000482%04x";

  private static final int PKCS8_OVERHEAD = 22;

  private AppKey() {}

  /**
   * Takes PKCS #1, which GitHub gives out, and PKCS #8. Line breaks may be written as {@code \n},
   * as they often are in a secret.
   *
   * @param source where the text came from, for messages
   * @throws InputException where it is no such key
   */
  public static PrivateKey parse(String text, String source) {
    String problem =
        source
            + " is not a GitHub App's private key. Use the .pem file that the App's settings page generates, with no password";
    Matcher pem = PEM.matcher(text.replace("\\r", "").replace("\\n", "\n"));
    if (!pem.find()) {
      throw new InputException(problem);
    }
    try {
      byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
      if (pem.group(1) != null) {
        // The JDK reads only PKCS #8.
        der =
            ArrayUtils.addAll(
                HexFormat.of()
                    .parseHex(PKCS8_START.formatted(der.length + PKCS8_OVERHEAD, der.length)),
                der);
      }
      RSAPrivateKey key =
          (RSAPrivateKey)
              KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(der));
      if (key.getModulus().bitLength() < 2048) {
        throw new InputException(problem);
      }
      return key;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new InputException(problem, e);
    }
  }
}
