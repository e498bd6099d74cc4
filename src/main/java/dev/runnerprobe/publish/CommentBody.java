package dev.runnerprobe.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A comment's text: a hidden marker, then as much Markdown as fits. */
final class CommentBody {
  static final int LIMIT = 65_536;

  private static final String NOTICE =
      "\n\n_Cut to fit a comment. The command's own output has the whole report._\n";

  /** Kept free for the notice, and for closing what the cut leaves open. */
  private static final int RESERVE = 1000;

  private static final Pattern FENCE = Pattern.compile(" {0,3}(`{3,99}|~{3,99})(.*)");

  private CommentBody() {}

  /** The key goes in as a hash, so that no key can end the HTML comment or resemble another. */
  static String marker(String key) {
    return "<!-- runnerprobe " + UUID.nameUUIDFromBytes(key.getBytes(UTF_8)) + " -->";
  }

  static String of(String key, String markdown) {
    String body = marker(key) + "\n" + markdown;
    if (body.length() <= LIMIT) {
      return body;
    }
    // Whole lines only: half a code span would turn its text into markup and mentions.
    String kept = body.substring(0, body.lastIndexOf('\n', LIMIT - RESERVE));
    return kept + closers(kept) + NOTICE;
  }

  /** What ends the code fence and the folds that the text leaves open. */
  static String closers(String text) {
    String fence = "";
    int details = 0;
    for (String line : text.lines().toList()) {
      Matcher mark = FENCE.matcher(line);
      if (!mark.matches()) {
        details += fence.isEmpty() && line.contains("<details") ? 1 : 0;
        details -= fence.isEmpty() && line.contains("</details>") ? 1 : 0;
      } else if (fence.isEmpty()) {
        fence = mark.group(1);
      } else if (mark.group(1).startsWith(fence) && mark.group(2).isBlank()) {
        fence = "";
      }
    }
    return "\n" + fence + "\n\n</details>".repeat(Math.max(0, Math.min(details, 20)));
  }
}
