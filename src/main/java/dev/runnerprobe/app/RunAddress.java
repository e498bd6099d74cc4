package dev.runnerprobe.app;

import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.text.InputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A run as {@code --run} names it. A number that it does not give is 0.
 *
 * @param home null for a bare id
 * @param page whether {@code run} is from a web page's address
 */
public record RunAddress(@Nullable Home home, long run, int attempt, long job, boolean page) {

  /** The repository that an address names. */
  record Home(String host, String owner, String name) {}

  private static final Pattern URL =
      Pattern.compile(
          "(?:(?i:https?)://)?(?<host>[\\w.-]+|\\[[\\da-f:]+])(?::\\d+)?(?<prefix>(?:/[^/?#]+){0,8}?)"
              + "/(?<owner>\\w[\\w.-]*)/(?!\\.+/)(?<name>[\\w.-]+)"
              + "/(?:actions/runs/(?<run>\\d{1,18})(?:/attempts/(?<attempt>\\d{1,6}))?(?:/jobs?/(?<job>\\d{1,18}))?"
              + "|(?:actions/jobs|(?<!actions/)runs)/(?<only>\\d{1,18}))(?:[/?#].*)?");

  /** Throws {@link InputException} for anything else than an id or an address. */
  public static RunAddress parse(String typed) {
    String text = typed.strip();
    if (text.matches("[1-9]\\d{0,17}")) {
      return new RunAddress(null, Long.parseLong(text), 0, 0, false);
    }
    Matcher url = URL.matcher(text);
    if (!url.matches()) {
      throw new InputException(
          "--run '%s' is neither a run's id nor an address like https://github.com/OWNER/NAME/actions/runs/ID"
              .formatted(text.replaceAll("//[^/]*@", "//")));
    }
    return new RunAddress(
        new Home(
            url.group("host")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(?:www|api)\\.(?=github\\.com$|.*\\.ghe\\.com$)", ""),
            url.group("owner"),
            url.group("name")),
        number(url.group("run")),
        (int) number(url.group("attempt")),
        number(url.group("job")) + number(url.group("only")),
        !url.group("prefix").endsWith("/repos"));
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  public RunHistory.Attempt read(RunHistory history) throws InterruptedException {
    // In Gitea's pages a job is a place in its run's list, and no id.
    if (job != 0 && !(page && history.isGitea())) {
      return history.ofJob(job);
    }
    return history.attempt(page ? history.idOfPage(run) : run, attempt);
  }
}
