package dev.runnerprobe.checks;

import dev.runnerprobe.text.CountedText;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.JsRegex;
import dev.runnerprobe.text.TimeLimit;
import dev.runnerprobe.yaml.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import okio.ByteString;

/** A step's pattern: JavaScript's syntax, in any case, anywhere in the output. */
public record CasePattern(String source, Pattern compiled) {
  /** Characters that a search may read: about a second's work, and more for a long text. */
  private static final long READS = 50_000_000;

  private static final long READS_PER_CHARACTER = 10;
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  /** RE2 writes each counted repeat out, so nested ones could fill the heap. */
  private static final Pattern NESTED_COUNT = Pattern.compile("(?s)\\{\\d.*\\)\\{\\d");

  /** A {@code {{name}}}, as {@link JsRegex} writes it. */
  private static final Pattern NAME =
      Pattern.compile("\\\\\\{\\\\\\{([A-Za-z_]\\w*)\\\\\\}\\\\\\}");

  private static final int ID_LENGTH = 8;

  /** What a search came to. */
  sealed interface Search {
    /** With the index at which the match starts; -1 where the target found it. */
    record Found(int at) implements Search {}

    record Absent() implements Search {}

    /** It would have taken too long. */
    record Abandoned() implements Search {}
  }

  /** Throws {@link InputException} for what is not a regular expression. */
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

  /** The names in its {@code {{name}}} parts. */
  List<String> names() {
    return NAME.matcher(compiled.pattern()).results().map(name -> name.group(1)).toList();
  }

  /** With each name that has a value replaced by that value, as text. */
  CasePattern with(Map<String, String> values) {
    String filled =
        NAME.matcher(compiled.pattern())
            .replaceAll(
                name ->
                    Matcher.quoteReplacement(
                        values.containsKey(name.group(1))
                            ? "(?:" + Pattern.quote(values.get(name.group(1))) + ")"
                            : name.group()));
    return new CasePattern(source, Pattern.compile(filled, compiled.flags()));
  }

  /** What a transcript calls it. */
  String id() {
    return ByteString.encodeUtf8(source).sha256().hex().substring(0, ID_LENGTH);
  }

  /** On one line, for {@code grep -P} on a target. */
  String forGrep() {
    return NAME.matcher(compiled.pattern()).replaceAll("(?:\\\\Q{{$1}}\\\\E)").replace("\n", "\\n");
  }

  /** Blocks for {@link #TIME_LIMIT} at most, since a pattern can also loop without reading. */
  Search in(CharSequence text, TimeLimit limit) {
    FutureTask<Search> search = new FutureTask<>(() -> byBacktracking(text));
    Thread thread = new Thread(search, "case-pattern");
    thread.setDaemon(true);
    thread.start();
    try {
      return search.get(limit.capWithGrace(TIME_LIMIT).toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      return new Search.Abandoned();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Search.Abandoned();
    }
  }

  /** Java's engine has look-arounds and back-references, but may backtrack without end. */
  private Search byBacktracking(CharSequence text) {
    try {
      Matcher matcher =
          compiled.matcher(new CountedText(text, READS + READS_PER_CHARACTER * text.length()));
      return matcher.find() ? new Search.Found(matcher.start()) : new Search.Absent();
    } catch (CountedText.TooManyReads | StackOverflowError tooHard) {
      return inLinearTime(text);
    }
  }

  private Search inLinearTime(CharSequence text) {
    if (NESTED_COUNT.matcher(source).find()) {
      return new Search.Abandoned();
    }
    try {
      com.google.re2j.Matcher matcher =
          com.google.re2j.Pattern.compile("(?i)" + compiled.pattern()).matcher(text);
      return matcher.find() ? new Search.Found(matcher.start()) : new Search.Absent();
    } catch (com.google.re2j.PatternSyntaxException beyondRe2) {
      return new Search.Abandoned();
    }
  }

  @Override
  public String toString() {
    return "/" + source + "/";
  }
}
