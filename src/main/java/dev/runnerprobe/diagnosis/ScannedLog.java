package dev.runnerprobe.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.log.Line;
import dev.runnerprobe.log.Logs;
import dev.runnerprobe.log.StepLog;
import dev.runnerprobe.log.StepSplitter;
import dev.runnerprobe.log.TeeSink;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each step of a job's log would say of a failure. The log is read once, and is not kept. */
public final class ScannedLog {
  private static final Pattern CHECKOUT =
      Pattern.compile("(?i)check ?out|clon(?:e|ing)|git\\b.*\\b(?:fetch|pull)|submodule");
  private static final Pattern RUNNER = Pattern.compile("Runner name: '(.{1,200})' *");
  private static final Pattern HOSTED =
      Pattern.compile("Image: (?:ubuntu|windows|macos)-\\d[\\d.]*(?:-arm)? *");
  private static final Pattern LAST_WORDS =
      Pattern.compile("Cleaning up orphan processes|🏁 +Job succeeded");

  /** The runner describes itself in a log's first lines. */
  private static final int HEADER_LINES = 40;

  private static final int MOST_STEPS = 2000;
  private static final int LONGEST_SHOWN = 400;

  /** A step, and its cause if it is the one that failed. */
  record Reading(StepLog step, Diagnosis diagnosis) {}

  private final FailedJob job;
  private final List<CausePattern> patterns;
  private final UnaryOperator<String> mask;
  private final Deque<Reading> steps = new ArrayDeque<>();
  private final HookReader hooks = new HookReader();
  private StepLogScanner scanner;
  private boolean hosted;
  private boolean copiedError;
  private @Nullable String runner;
  private String lastLine = "";
  private long lines;

  /** {@code mask} hides secrets before a line is shortened, since half a secret is not found. */
  public ScannedLog(FailedJob job, List<CausePattern> patterns, UnaryOperator<String> mask) {
    this.job = job;
    this.patterns = patterns;
    this.mask = mask;
    scanner = new StepLogScanner(patterns);
    hosted = job.hosted();
  }

  /** Reads plain text, gzip or zip, as {@link Logs#read} does. */
  public ScannedLog read(String name, InputStream bytes) {
    Logs.read(name, bytes, sink());
    return this;
  }

  public ScannedLog read(String text) {
    Logs.read("The log", text, sink());
    return this;
  }

  public Logs.Sink sink() {
    return new TeeSink(hooks, new StepSplitter(this::line, this::end));
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  /** The runner's name, where the log gives it. */
  public @Nullable String runner() {
    return runner;
  }

  /** The node or the machine's id, where a job hook gave one before any step ran. */
  public @Nullable String machine() {
    return hooks.machine();
  }

  /** Whether it runs to the job's end, and no step has an error. */
  public boolean showsSuccess() {
    return LAST_WORDS.matcher(lastLine.strip()).matches() && !hasError() && !copiedError;
  }

  /** Whether the runner marked an error in any step. */
  public boolean hasError() {
    return steps.stream().anyMatch(each -> each.step.hasError());
  }

  HookReader hooks() {
    return hooks;
  }

  List<Reading> steps() {
    return List.copyOf(steps);
  }

  private void line(Line line) {
    String text = line.text();
    if (lines++ < HEADER_LINES) {
      Matcher named = RUNNER.matcher(text);
      runner = runner == null && named.matches() ? named.group(1) : runner;
      hosted |= job.steps().isEmpty() && steps.isEmpty() && HOSTED.matcher(text).matches();
    }
    lastLine = text;
    // A log that was copied from the web page has no markers, and no time stamps.
    copiedError |= steps.isEmpty() && text.startsWith("Error: ");
    if (hooks.isInTranscript()) {
      return;
    }
    scanner.line(text.length() > StepLogScanner.LONGEST_READ ? line.with(mask.apply(text)) : line);
  }

  private void end(StepLog step) {
    scanner.end();
    FailedJob.Step failing = job.failingStep();
    String names =
        (failing == null ? "" : failing.name() + " ") + requireNonNullElse(step.title(), "");
    boolean checkout = names.isEmpty() || CHECKOUT.matcher(names).find();
    Diagnosis found = new StepDiagnoser(scanner, hosted, checkout).diagnosis();
    steps.add(
        new Reading(
            hooks.untitledIfHook(step),
            found
                .in(step.title())
                .showing(
                    found.lines().stream().map(mask).map(ScannedLog::shortened).toList(),
                    scanner.failedTests().stream().map(mask).map(ScannedLog::shortened).toList())));
    if (steps.size() > MOST_STEPS) {
      steps.removeFirst();
    }
    scanner = new StepLogScanner(patterns);
  }

  static String shortened(String line) {
    // PyTorch gives the GPU's amounts first and this process's last, with other processes between.
    return TorchMemory.amounts(line)
        .map(amounts -> shortened(amounts, LONGEST_SHOWN / 2))
        .orElseGet(() -> shortened(line, LONGEST_SHOWN / 4));
  }

  private static String shortened(String line, int head) {
    return line.length() <= LONGEST_SHOWN
        ? line
        : line.substring(0, head) + " … " + line.substring(line.length() - LONGEST_SHOWN + head);
  }
}
