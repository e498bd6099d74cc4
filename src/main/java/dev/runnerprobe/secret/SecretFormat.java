package dev.runnerprobe.secret;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Decoding;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A kind of secret that is known by its form, such as a GitHub token. The expressions are POSIX
 * extended ones, so that a script on a target can use them too.
 *
 * @param keywords one of these is in every match, so most text needs no expression
 * @param before the text before the secret, which is not masked; may be empty
 * @param after a character that must follow the secret, or nothing
 */
public record SecretFormat(List<String> keywords, String before, String secret, String after) {
  static final List<SecretFormat> ALL =
      Decoding.resource(SecretFormat.class, "formats.txt")
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\t"))
          .map(
              row ->
                  new SecretFormat(
                      List.of(row[0].split("\\|")),
                      row[1].equals("-") ? "" : row[1],
                      row[2],
                      row.length > 3 ? row[3] : ""))
          .toList();

  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  /** A script for {@code sed -E} that masks every format. */
  public static String sedScript() {
    String bare =
        ALL.stream()
            .filter(format -> format.before.isEmpty())
            .map(SecretFormat::secret)
            .collect(joining("|"));
    return ALL.stream()
        .filter(format -> !format.before.isEmpty())
        .map(
            format ->
                "s#(%s)%s%s#\\1***%3$s#g\n".formatted(format.before, format.secret, format.after))
        .collect(joining("", "s#" + bare + "#***#g\n", ""));
  }

  /** Sets the bit of each character that belongs to a secret of this format. */
  void mark(String text, BitSet hidden) {
    for (String keyword : keywords) {
      if (text.contains(keyword)) {
        Matcher match =
            COMPILED
                .computeIfAbsent(before + "(" + secret + ")" + after, Pattern::compile)
                .matcher(text);
        while (match.find()) {
          hidden.set(match.start(1), match.end(1));
        }
        return;
      }
    }
  }
}
