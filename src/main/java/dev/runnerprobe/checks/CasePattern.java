package dev.runnerprobe.checks;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.yaml.YamlNode;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A step's pattern: JavaScript's syntax, in any case, anywhere in the output. */
public record CasePattern(String source, Pattern compiled) {
  /** Characters that a search may read: about a second's work, and more for a long text. */
  private static final long READS = 50_000_000;

  private static final long READS_PER_CHARACTER = 10;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** RE2 writes each counted repeat out, so nested ones could fill the heap. */
  private static final Pattern NESTED_COUNT = Pattern.compile("(?s)\\{\\d.*\\)\\{\\d");

  /** What a search came to. */
  sealed interface Search {
    /** The line in which the match starts. */
    record Found(String line) implements Search {}

    record Absent() implements Search {}

    /** It would have taken too long. */
    record Abandoned() implements Search {}
  }

  /** Throws {@link InputException} for what is no regular expression. */
  static CasePattern of(YamlNode.Scalar pattern) {
    try {
      return new CasePattern(
          pattern.value(),
          Pattern.compile(
              JsRegex.toJava(pattern.value()), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
    } catch (PatternSyntaxException e) {
      throw new InputException(
          pattern.position(),
          "\"%s\" is not a regular expression: %s".formatted(pattern.value(), e.getDescription()));
    }
  }

  /** Blocks for {@link #PATIENCE} at most, since a pattern can also loop without reading. */
  Search in(String text) {
    FutureTask<Search> search = new FutureTask<>(() -> byBacktracking(text));
    Thread thread = new Thread(search, "case-pattern");
    thread.setDaemon(true);
    thread.start();
    try {
      return search.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException | ExecutionException e) {
      return new Search.Abandoned();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Search.Abandoned();
    }
  }

  /** Java's engine has look-arounds and back-references, but may backtrack without end. */
  private Search byBacktracking(String text) {
    try {
      Matcher matcher = compiled.matcher(new Rationed(text));
      return matcher.find() ? found(text, matcher.start()) : new Search.Absent();
    } catch (Rationed.Spent | StackOverflowError tooHard) {
      return inLinearTime(text);
    }
  }

  private Search inLinearTime(String text) {
    if (NESTED_COUNT.matcher(source).find()) {
      return new Search.Abandoned();
    }
    try {
      com.google.re2j.Matcher matcher =
          com.google.re2j.Pattern.compile("(?i)" + compiled.pattern()).matcher(text);
      return matcher.find() ? found(text, matcher.start()) : new Search.Absent();
    } catch (com.google.re2j.PatternSyntaxException beyondRe2) {
      return new Search.Abandoned();
    }
  }

  private static Search found(String text, int at) {
    int end = text.indexOf('\n', at);
    int start = text.lastIndexOf('\n', at - 1) + 1;
    return new Search.Found(text.substring(start, end < 0 ? text.length() : end));
  }

  @Override
  public String toString() {
    return "/" + source + "/";
  }

  /** A text that can be read only so often. */
  private static final class Rationed implements CharSequence {
    private final String text;
    private long left;

    /** Ends a search. */
    private static final class Spent extends RuntimeException {}

    Rationed(String text) {
      this.text = text;
      this.left = READS + READS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--left < 0) {
        throw new Spent();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
