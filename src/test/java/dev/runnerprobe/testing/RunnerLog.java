package dev.runnerprobe.testing;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.probe.ProbeScript;

/** A job's log in the form that GitHub's runner writes. Each method gives a longer one. */
public record RunnerLog(String lines) {
  public static final String EXIT_1 = "##[error]Process completed with exit code 1.";
  public static final String NEEDS_CONTAINER =
      "Jobs without a job container are forbidden on this runner, please add a 'container:' to your"
          + " job or contact your self-hosted runner administrator.";

  /** A job in the middle of its set-up. */
  public static RunnerLog started() {
    return new RunnerLog("")
        .then(
            "Current runner version: '2.330.0'",
            "Runner name: 'gpu-01'",
            "Prepare workflow directory");
  }

  public static RunnerLog setUp() {
    return started().then("Prepare all required actions", "Complete job name: probe (h100)");
  }

  public RunnerLog then(String... more) {
    return new RunnerLog(lines + String.join("\n", more) + "\n");
  }

  public RunnerLog error(String message) {
    return then("##[error]" + message);
  }

  public RunnerLog announcesHook() {
    return then("A job started hook has been configured by the self-hosted runner administrator");
  }

  public RunnerLog hook() {
    return announcesHook().then("##[group]Run '/srv/hooks/start.sh'").shell();
  }

  public RunnerLog containerHook() {
    return then("##[group]Run '/home/runner/k8s/index.js'").shell();
  }

  public RunnerLog docker(String command) {
    return then("##[group]Checking docker version", "##[command]/usr/bin/docker " + command);
  }

  public RunnerLog action(String uses) {
    return then("##[group]Run " + uses, "with:", "  token: ***", "##[endgroup]");
  }

  /** A {@code run} step up to the point where the runner looks for its shell. */
  public RunnerLog echo(String script) {
    return then("##[group]Run " + script.lines().findFirst().orElseThrow())
        .then(script.lines().map(line -> "\033[36;1m" + line + "\033[0m").collect(joining("\n")));
  }

  public RunnerLog echoOfProbe() {
    return echo(ProbeScript.text(false));
  }

  public RunnerLog shell() {
    return then("shell: /usr/bin/bash -e {0}", "##[endgroup]");
  }

  public RunnerLog cleanedUp() {
    return then("Cleaning up orphan processes");
  }

  @Override
  public String toString() {
    return "\ufeff" + lines.replaceAll("(?m)^", "2026-03-01T12:00:00.0000000Z ");
  }
}
