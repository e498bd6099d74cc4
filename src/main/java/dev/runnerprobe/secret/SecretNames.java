package dev.runnerprobe.secret;

import java.util.regex.Pattern;

/**
 * Tells from a variable's name whether it holds a secret. The expressions are POSIX extended ones
 * that ignore case, so that a script on a target can use them too.
 */
public final class SecretNames {
  public static final String SECRET =
      "(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|KEY|WEBHOOK)($|[_0-9-])"
          + "|(^|_)(PASS|PAT|AUTH|COOKIE|CREDS|DSN)($|_)|_PWD$|CONNECTION_STRING";

  /** Settings about a secret, and keys that are none. */
  public static final String EXCEPT =
      "_(FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD|MODE|USER|USERNAME|LIMIT|TTL)$"
          + "|(CACHE|COMMENT|CONFIG|PUBLIC|PRIMARY|SORT)[_-]KEY";

  /** Values that only switch something on or off. */
  public static final String SWITCH = "^(true|false|none|null|auto|default|enabled|disabled)$";

  /** A shorter value would be masked all over ordinary text. */
  public static final int SHORTEST = 4;

  private static final Pattern SECRET_NAME = Pattern.compile(SECRET, Pattern.CASE_INSENSITIVE);
  private static final Pattern OTHER_NAME = Pattern.compile(EXCEPT, Pattern.CASE_INSENSITIVE);
  private static final Pattern SWITCH_VALUE = Pattern.compile(SWITCH, Pattern.CASE_INSENSITIVE);

  private SecretNames() {}

  static boolean holdsSecret(String name, String value) {
    return value.strip().length() >= SHORTEST
        && SECRET_NAME.matcher(name).find()
        && !OTHER_NAME.matcher(name).find()
        && !SWITCH_VALUE.matcher(value).matches();
  }
}
