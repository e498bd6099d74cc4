package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.log.Logs;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.actions.JobRefusal.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows a job's log up to the start of its script, to find an error that kept the script from
 * running. The script is ours, or in another workflow the first step after a checkout.
 */
public final class RefusalReader implements Logs.Sink {
  static final String ERROR = "##[error]";

  /** How .NET says that a folder cannot be made or read. */
  static final String FOLDER_ERROR =
      "Access to the path '|Permission to read the directory|The file '.*' already exists"
          + "|Read-only file system";

  private static final String JOB_START = "Current runner version:";
  private static final String HOOK_START = "A job started hook has been configured";
  private static final String STEP_START = "##[group]Run ";
  private static final String EXIT_CODE = ERROR + "Process completed with exit code";
  static final String TRANSCRIPT = "runnerprobe-transcript";
  private static final String OUR_SCRIPT = "echo '" + TRANSCRIPT + " ";
  private static final Pattern DOCKER_START =
      Pattern.compile(
          "##\\[group]Checking docker version|##\\[error]Container (?:feature|operations) ");
  private static final Pattern CLEANUP =
      Pattern.compile(
          "Post job cleanup\\.|Stop and remove container: |A job completed hook has been configured"
              + "|Cleaning up orphan processes");

  /** The runner prepares these folders before it prints its version. */
  private static final Pattern EARLY_ERROR =
      Pattern.compile("##\\[error](?:" + FOLDER_ERROR + "|No space left on device)");

  /** What Docker and the runner say where a step's shell cannot be started. */
  private static final Pattern NOT_STARTED =
      Pattern.compile(
          "OCI runtime exec failed|##\\[error]An error occurred trying to start process");

  /** The runner's error, and the output before it. */
  private static final int LINES_KEPT = 4;

  private final boolean ourWorkflow;
  private final Deque<String> recent = new ArrayDeque<>();

  /** Null outside a job's start. */
  private @Nullable Stage stage;

  private boolean firstLine = true;
  private boolean setUpEnded;
  private boolean hookStarted;
  private boolean ourScript;
  private boolean shellFailed;
  private boolean anyScriptRan;

  /** The title of a step whose first line has yet to show whether it is a hook's. */
  private @Nullable String title;

  /** Whether the runner is printing a step's script and settings. */
  private boolean inHeading;

  /** Of this job. While {@link #stage} is set, a later step can still show that the job went on. */
  private @Nullable Finding refusal;

  private @Nullable Finding earlierRefusal;

  /** From the call of a launcher until the script that it starts prints. */
  private @Nullable LauncherFailure launcher;

  /** For any log. */
  public RefusalReader() {
    this(false);
  }

  private RefusalReader(boolean ourWorkflow) {
    this.ourWorkflow = ourWorkflow;
    this.stage = ourWorkflow ? Stage.SET_UP : null;
  }

  /** Reads one job's log. Null unless it shows that the job failed before its script. */
  static @Nullable Finding read(String log, boolean ourWorkflow) {
    RefusalReader reader = new RefusalReader(ourWorkflow);
    try {
      Logs.read("the log", log, reader);
    } catch (InputException lineTooLong) {
      // Whoever reads the machine from this log reports that.
      return null;
    }
    return reader.refusal();
  }

  /** Of the first job that failed before its script; null if there was none. */
  public @Nullable Finding refusal() {
    return earlierRefusal != null
        ? earlierRefusal
        : launcher != null ? launcher.finding() : refusal;
  }

  /** Whether a job in the input got as far as its script. A zip may hold several. */
  public boolean anyScriptRan() {
    return anyScriptRan;
  }

  @Override
  public void line(Line line) {
    // The error about a missing shell appears in the echo of the script, which these lines lack.
  }

  @Override
  public void unfilteredLine(Line line) {
    String text = line.text().strip();
    if (text.startsWith(JOB_START)) {
      end();
      begin(Stage.SET_UP);
    } else if (text.startsWith(TRANSCRIPT + " ") && stage != Stage.JOB_HOOK && !inHeading) {
      launcher = null;
      scriptRan();
    } else if (text.equals(LauncherFailure.START)) {
      launcher = new LauncherFailure();
      inHeading = false;
    } else if (launcher != null) {
      launcher.line(text);
    } else if (firstLine && stage == null) {
      // A log of the failed step alone lacks the job's first lines.
      if (text.startsWith(HOOK_START)
          || DOCKER_START.matcher(text).lookingAt()
          || EARLY_ERROR.matcher(text).lookingAt()) {
        read(begin(Stage.SET_UP), text);
      }
    } else if (stage != null && !text.startsWith("##[debug]")) {
      read(stage, text);
    }
    firstLine = false;
  }

  @Override
  public void end() {
    earlierRefusal = refusal();
    refusal = null;
    launcher = null;
    stage = null;
    title = null;
    firstLine = true;
    setUpEnded = false;
    hookStarted = false;
    inHeading = false;
  }

  @Override
  public boolean isIdle() {
    return stage == null && launcher == null && !firstLine;
  }

  @Override
  public List<String> keywords() {
    return List.of(JOB_START, TRANSCRIPT, LauncherFailure.START);
  }

  private void read(Stage now, String text) {
    if (title != null) {
      Stage next = openStep(now, title, text);
      title = null;
      if (next != null) {
        read(next, text);
      }
    } else if ((now == Stage.SET_UP || now == Stage.JOB_HOOK)
        && DOCKER_START.matcher(text).lookingAt()) {
      read(begin(Stage.DOCKER), text);
    } else if (text.startsWith(ERROR)) {
      error(now, text);
    } else if (inHeading) {
      inHeading = !text.startsWith("##[endgroup]");
      if (text.startsWith(OUR_SCRIPT)) {
        stage = Stage.SCRIPT;
        ourScript = true;
      }
    } else if (text.startsWith(STEP_START)) {
      title = text.substring(STEP_START.length());
    } else if (CLEANUP.matcher(text).lookingAt()) {
      stage = null;
    } else if (now == Stage.SET_UP) {
      setUp(text);
    } else {
      output(now, text);
    }
  }

  private void setUp(String text) {
    if (text.startsWith(HOOK_START)) {
      begin(Stage.JOB_HOOK);
    } else if (text.startsWith("##[command]")) {
      begin(Stage.DOCKER);
    } else if (text.startsWith("Complete job name:")) {
      setUpEnded = true;
    } else if (!ourWorkflow && !setUpEnded && text.startsWith("Error: ")) {
      // A log copied from the web page has no markers, so only its set-up can be told apart.
      error(Stage.SET_UP, ERROR + text.substring("Error: ".length()));
    } else if (!ourWorkflow && text.startsWith("Run ")) {
      scriptRan();
    }
  }

  /** Returns the new stage, or null where there is no more to follow. */
  private @Nullable Stage openStep(Stage now, String name, String next) {
    inHeading = true;
    // The runner titles a hook with its path in quotes, and does not echo it.
    if (name.startsWith("'") && !next.equals(name)) {
      return openHook(now);
    }
    if (name.startsWith("actions/checkout@")) {
      return begin(Stage.CHECKOUT);
    }
    if (ourWorkflow) {
      return begin(Stage.EARLIER_STEP);
    }
    if (now != Stage.SCRIPT && next.equals(name.strip())) {
      return begin(Stage.SCRIPT);
    }
    scriptRan();
    return null;
  }

  /** A container hook runs to start the container, within each step, and to clean up. */
  private @Nullable Stage openHook(Stage now) {
    if (now == Stage.JOB_HOOK && !hookStarted) {
      hookStarted = true;
    } else if (now == Stage.SET_UP || now == Stage.JOB_HOOK) {
      begin(Stage.CONTAINER_HOOK);
    } else if (refusal != null) {
      stage = null;
    }
    return stage;
  }

  private void output(Stage now, String text) {
    if (text.startsWith("##[command]") || text.startsWith("[command]")) {
      recent.clear();
    } else if (!text.startsWith("##[") && text.chars().anyMatch(Character::isLetterOrDigit)) {
      keep(text);
      shellFailed |= NOT_STARTED.matcher(text).lookingAt();
      if (now == Stage.SCRIPT && !ourScript && !shellFailed) {
        scriptRan();
      }
    }
  }

  private void error(Stage now, String text) {
    boolean exited = text.startsWith(EXIT_CODE);
    boolean notStarted = inHeading || shellFailed || NOT_STARTED.matcher(text).lookingAt();
    if (now == Stage.SCRIPT && !notStarted && !ourScript) {
      scriptRan();
      return;
    }
    keep(text);
    // A job that is stopped in our step may have been running the script.
    if (now != Stage.SCRIPT || notStarted || exited) {
      refusal = JobRefusal.explain(now, List.copyOf(recent));
    }
    // A hook can print an error and still pass, and the job can go on after a failed step.
    boolean certain =
        switch (now) {
          case SET_UP, DOCKER -> true;
          case JOB_HOOK -> exited || inHeading || !hookStarted;
          case CONTAINER_HOOK, SCRIPT -> exited || notStarted;
          case CHECKOUT, EARLIER_STEP -> false;
        };
    inHeading = false;
    if (certain) {
      stage = null;
    }
  }

  private void keep(String text) {
    if (recent.size() == LINES_KEPT) {
      recent.removeFirst();
    }
    recent.add(text);
  }

  private Stage begin(Stage next) {
    stage = next;
    refusal = null;
    ourScript = false;
    shellFailed = false;
    recent.clear();
    return next;
  }

  private void scriptRan() {
    stage = null;
    refusal = null;
    inHeading = false;
    anyScriptRan = true;
  }
}
