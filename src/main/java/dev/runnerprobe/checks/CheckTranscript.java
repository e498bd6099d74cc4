package dev.runnerprobe.checks;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.checks.StepOutput.VariableNote;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.TimeLimit;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link CheckScript} printed, as it is or in a job's log. Each step is judged as it is read,
 * so only one step's output is in memory at a time.
 */
public final class CheckTranscript {
  private static final String START = "== section checks";

  /** Far more than the probe prints. */
  private static final int LONGEST_PROBE = 8 << 20;

  /** A transcript that can be read more than once. */
  public interface Source {
    Reader open() throws IOException;
  }

  private final Map<String, TestCase> byKey = new HashMap<>();
  private final Map<String, CaseRun> runs = new HashMap<>();
  private final StringBuilder machine = new StringBuilder();
  private final Masks masks;
  private final TimeLimit limit;
  private long startLine = -1;
  private boolean hasStepEnd;
  private boolean masksSecrets;
  private @Nullable String lacking;

  /** What is known of one case. */
  private static final class CaseRun {
    final List<CaseVerdict.StepVerdict> steps = new ArrayList<>();

    /** The index of the dependency for which it was not run. */
    @Nullable Integer skippedFor;

    boolean done;
  }

  /** The secrets that the target names are added to {@code masks}. */
  public CheckTranscript(Source log, List<TestCase> cases, Masks masks, TimeLimit limit)
      throws IOException {
    this.masks = masks;
    this.limit = limit;
    cases.forEach(each -> byKey.put(CheckScript.key(each), each));
    // A step may print what a later one shows to be a secret, so those are all read first.
    for (TranscriptReader.Sink pass : List.of(new SecretsPass(), new StepsPass())) {
      try (Reader reader = log.open()) {
        TranscriptReader.read(reader, pass);
      }
    }
  }

  /** The probe's own transcript, so that no step's output is taken for a fact. */
  public String machine() {
    if (startLine >= 0) {
      return machine + "runnerprobe-end\n";
    }
    // A kubelet gives only the end of a long log, which may start inside a step's output.
    return hasStepEnd ? "" : machine.toString();
  }

  /** What the target lacks to run any case: a program's name, or {@code temporary-folder}. */
  public @Nullable String lacking() {
    return lacking;
  }

  /** Whether steps ran under a script that masks nothing, as release 0.1.0 installed. */
  public boolean ranUnmasked() {
    return !runs.isEmpty() && !masksSecrets;
  }

  public CaseVerdict verdict(TestCase testCase) {
    CaseRun run = runs.getOrDefault(CheckScript.key(testCase), new CaseRun());
    if (run.skippedFor != null && run.skippedFor < testCase.dependencies().size()) {
      return new CaseVerdict(
          testCase, List.of(), testCase.dependencies().get(run.skippedFor).value(), true);
    }
    return new CaseVerdict(
        testCase, run.steps, null, run.done && run.steps.size() == testCase.steps().size());
  }

  private static @Nullable Integer number(String word) {
    return word.matches("\\d{1,9}") ? Integer.valueOf(word) : null;
  }

  /** Finds the secrets, and where the cases start. */
  private final class SecretsPass implements TranscriptReader.Sink {
    private @Nullable StringBuilder secret;
    private long lineIndex;

    @Override
    public void line(String stamped, String line) {
      // A runner echoes the script first, and a command in that could resemble the marker.
      startLine = line.equals(START) ? lineIndex : startLine;
      hasStepEnd |= line.startsWith("== exit ");
      lineIndex++;
      if (line.startsWith("== ")) {
        if (secret != null) {
          masks.add(secret.substring(Math.min(1, secret.length())));
        }
        secret = line.equals("== secret") ? new StringBuilder() : null;
      }
    }

    @Override
    public void text(String piece, boolean startsLine) {
      if (secret != null) {
        secret.append(startsLine ? "\n" : "").append(piece);
      }
    }
  }

  /** Keeps the probe's part, and judges the steps. */
  private final class StepsPass implements TranscriptReader.Sink {
    private long lineIndex;
    private @Nullable TestCase testCase;
    private CaseRun run = new CaseRun();
    private StepOutput step = new StepOutput();

    @Override
    public void line(String stamped, String line) {
      if (startLine < 0 || lineIndex++ < startLine) {
        if (machine.length() < LONGEST_PROBE) {
          machine.append(stamped).append('\n');
        }
      } else if (line.startsWith("== ")) {
        String[] words = (line + "   ").split(" ", -1);
        mark(words[1], words[2], words[3], words[4]);
      }
    }

    @Override
    public void text(String piece, boolean startsLine) {
      step.append(piece, startsLine);
    }

    private void mark(String kind, String first, String second, String third) {
      step.startPart(kind, first);
      switch (kind) {
        case "case" -> {
          testCase = byKey.get(first);
          run = new CaseRun();
          runs.put(first, run);
        }
        case "step" -> step = new StepOutput();
        case "warning" -> step.warnings.add(new VariableNote(first, second));
        case "masked" -> step.masked = true;
        case "found", "absent" -> step.foundOnTarget.put(first, kind.equals("found"));
        case "exit" -> {
          step.exitCode = number(first);
          step.millis = requireNonNullElse(number(second), 0);
          step.refusal = first.equals("refused") ? new VariableNote(second, third) : null;
          if (testCase != null && run.steps.size() < testCase.steps().size()) {
            run.steps.add(new StepJudge(testCase, run.steps.size(), step, masks, limit).verdict());
          }
          step = new StepOutput();
        }
        case "skip" -> run.skippedFor = number(first);
        case "done" -> run.done = true;
        case "lacks" -> lacking = first;
        case "masking" -> masksSecrets = true;
        default -> {}
      }
    }
  }
}
