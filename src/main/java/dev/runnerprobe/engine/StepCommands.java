package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.container.PathMap;
import dev.runnerprobe.engine.matcher.ProblemMatchers;
import dev.runnerprobe.text.InputException;
import java.nio.file.InvalidPathException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the workflow commands in one step's output. */
final class StepCommands implements OutputLines.Commands {
  private static final Set<String> KNOWN =
      Set.of(
          "add-mask",
          "add-matcher",
          "add-path",
          "debug",
          "echo",
          "endgroup",
          "error",
          "group",
          "notice",
          "remove-matcher",
          "save-state",
          "set-env",
          "set-output",
          "stop-commands",
          "warning");
  private static final List<String> NOTE_KEYS =
      List.of("title", "file", "line", "endLine", "col", "endColumn");
  private static final String UNSECURE = "ACTIONS_ALLOW_UNSECURE_COMMANDS";

  /** Characters that a step's commands may make us keep. */
  private static final int MOST_KEPT = 16 << 20;

  private static final int MOST_LATE_NOTES = 100;

  private final JobState job;
  private final JobLog log;
  private final StepState step;
  private final PathMap paths;
  private final boolean unsecure;
  private final Set<String> warned = new HashSet<>();
  private @Nullable String resumeAt;
  private long kept;
  private long lateNotes;

  StepCommands(JobState job, StepState step, Map<String, String> environment, PathMap paths) {
    this.paths = paths;
    job.matchers().reset();
    this.job = job;
    this.log = job.log();
    this.step = step;
    this.unsecure = Boolean.parseBoolean(environment.get(UNSECURE));
  }

  @Override
  public boolean take(String line, boolean flooded) {
    StepCommand command = StepCommand.parse(line);
    if (command != null && command.name().equals(resumeAt)) {
      resumeAt = null;
      return true;
    }
    if (command == null || resumeAt != null || !KNOWN.contains(command.name())) {
      match(line);
      return false;
    }
    switch (command.name()) {
      case "error", "warning", "notice", "group", "debug" -> {
        return (!flooded
                || (!command.name().matches("group|debug") && lateNotes++ < MOST_LATE_NOTES))
            && show(command);
      }
      case "stop-commands" -> stop(command.data());
      case "add-mask", "set-output", "save-state", "set-env", "add-path" -> keep(command);
      case "add-matcher", "remove-matcher" -> changeMatchers(command);
      default -> {
        // Echoing and a group's end change nothing here.
      }
    }
    return true;
  }

  private void match(String line) {
    ProblemMatchers.Match match =
        job.matchers().isEmpty() ? null : job.matchers().match(log.shown(line), paths::onHost);
    if (match != null) {
      log.note(match.level(), match.message(), match.properties());
    }
  }

  private void changeMatchers(StepCommand command) {
    String file = paths.onHost(command.data());
    String owner = command.properties().getOrDefault("owner", "");
    try {
      if (command.name().equals("add-matcher")) {
        job.matchers().add(file);
      } else if (owner.isEmpty()) {
        job.matchers().removeAllOf(file);
      } else {
        job.matchers().remove(owner);
      }
    } catch (InputException | InvalidPathException e) {
      refuse("the " + command.name() + " command failed: " + e.getMessage());
    }
  }

  private boolean show(StepCommand command) {
    if (command.name().equals("group")) {
      log.line("▸ " + command.data());
    } else if (!command.name().equals("debug")) {
      Map<String, String> properties = new LinkedHashMap<>();
      NOTE_KEYS.stream()
          .filter(command.properties()::containsKey)
          .forEach(key -> properties.put(key, requireNonNull(command.properties().get(key))));
      properties.computeIfPresent(
          "file", (key, file) -> paths.onHost(file).replace(job.folders().workspace() + "/", ""));
      log.annotate(command.name(), command.data(), properties);
    } else if (job.run().isDebugging()) {
      command.data().lines().forEach(line -> log.line("debug: " + line));
    }
    return true;
  }

  private void stop(String token) {
    String word = token.toLowerCase(Locale.ROOT);
    if (word.isEmpty() || word.equals("pause-logging") || KNOWN.contains(word)) {
      refuse("stop-commands needs a token of its own, not \"" + token + "\"; use a random one");
    } else {
      resumeAt = word;
    }
  }

  private void keep(StepCommand command) {
    String what = command.name();
    String name = command.properties().getOrDefault("name", "");
    kept += name.length() + command.data().length() + 256;
    if (kept > MOST_KEPT) {
      refuse("the step's workflow commands hold over 16 MiB; write less with them");
    } else if (what.equals("add-mask")) {
      job.addMask(command.data());
    } else if (!unsecure && (what.equals("set-env") || what.equals("add-path"))) {
      refuse(
          "the "
              + what
              + " command is disabled; write to "
              + (what.equals("set-env") ? "$GITHUB_ENV" : "$GITHUB_PATH")
              + ", or set "
              + UNSECURE
              + " to true");
    } else if (what.equals("add-path")) {
      job.addPath(command.data());
    } else if (name.isEmpty()) {
      refuse("the " + what + " command needs a name, as in ::" + what + " name=NAME::VALUE");
    } else if (what.equals("set-env")) {
      job.export(name, command.data());
    } else {
      boolean output = what.equals("set-output");
      (output ? step.outputs() : step.saved()).put(name, command.data());
      if (warned.add(what)) {
        log.warn(
            "the "
                + what
                + " command is deprecated; write to "
                + (output ? "$GITHUB_OUTPUT" : "$GITHUB_STATE"));
      }
    }
  }

  private void refuse(String message) {
    if (step.fault() == null) {
      log.error(message);
      step.fail(message);
    }
  }
}
