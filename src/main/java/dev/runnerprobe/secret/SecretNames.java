package dev.runnerprobe.secret;

import java.util.regex.Pattern;

/**
 * Tells from a variable's name and value whether it holds a secret. The expressions are POSIX
 * extended ones that ignore case, so that a script on a target can use them too.
 */
public final class SecretNames {
  /** Matches the name. */
  public static final String SECRET =
      "(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|KEY|WEBHOOK)($|[_0-9-])"
          + "|(^|_)(PASS|PAT|AUTH|COOKIE|CREDS|DSN)($|_)|_PWD$|CONNECTION_STRING";

  /** Matches {@code NAME=value} where that is not a secret, in spite of the name. */
  public static final String EXCEPT =
      String.join(
          "|",
          // A setting about a secret.
          "^[^=]*_(FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD|MODE|USER|USERNAME|LIMIT|TTL)=",
          "^[^=]*_(HOST|PORT|SERVER|REGION|COUNT|SIZE|LEN|LENGTH|TIMEOUT|VERSION|PROVIDER)=",
          "^[^=]*(TOKEN|AUTH)_(URL|URI|ENDPOINT)=",
          // Another kind of key, or a language model's token.
          "^[^=]*(CACHE|COMMENT|CONFIG|PUBLIC|PRIMARY|SORT)[_-]KEY",
          "^([^=]*_)?((BOS|EOS|PAD|UNK|SEP|CLS|MASK|STOP)_TOKEN|TOKEN_IDS?)=",
          // A loop's variable, a count, and a switch.
          "^(KEY)=(.{0,15}|[A-Z_.-]*)$",
          "^([^=]*(TOKEN|KEY|AUTH)[^=]*|PASS)=[0-9.]{1,9}( |$)",
          "^[^=]*=(TRUE|FALSE|NONE|NULL|AUTO|DEFAULT|ENABLED|DISABLED)( |$)",
          // A script's own text, which only says where the value comes from.
          "^[^=]*=[$]([({]|[A-Z_]+( |$))");

  /** A shorter value would be masked all over ordinary text. */
  public static final int SHORTEST = 4;

  private static final Pattern SECRET_NAME = Pattern.compile(SECRET, Pattern.CASE_INSENSITIVE);
  private static final Pattern NO_SECRET = Pattern.compile(EXCEPT, Pattern.CASE_INSENSITIVE);

  private SecretNames() {}

  static boolean isLikeSecret(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  static boolean holdsSecret(String name, String value) {
    return value.strip().length() >= SHORTEST
        && isLikeSecret(name)
        && !NO_SECRET.matcher(name + "=" + value).find();
  }
}
