package dev.runnerprobe.transport;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Says why ssh gave no answer. */
final class SshFailure {
  private static final Pattern HOST_KEY =
      Pattern.compile("Host key verification failed|REMOTE HOST IDENTIFICATION HAS CHANGED");
  private static final Pattern LOGIN =
      Pattern.compile("Permission denied \\(|Too many authentication failures");

  /** What ssh adds after the cause. */
  private static final Pattern FOLLOW_UP =
      Pattern.compile("Connection closed by UNKNOWN|kex_exchange_identification|stdio forwarding");

  private static final String IN_ACTION =
      "The action's container has none of the runner's keys. In an earlier step, put a key and known_hosts in $RUNNER_TEMP/_github_home/.ssh.";

  private SshFailure() {}

  /** For ssh's own exit code, 255. */
  static Finding of(String host, String errors, boolean started, boolean inAction) {
    String tryIt = "Run ssh " + host + " yourself";
    if (started) {
      return FindingKind.SSH_LOST.found(
          "The connection ended early.", lastMessage(errors), "Try again.");
    }
    if (HOST_KEY.matcher(errors).find()) {
      boolean changed = errors.contains("HAS CHANGED");
      return FindingKind.SSH_HOST_KEY.found(
          changed
              ? "The host's key differs from the one in known_hosts."
              : "The key of the host, or of its jump host, is not in known_hosts.",
          lastMessage(errors),
          changed
              ? "Ask the machine's owner why it changed before you replace it."
              : inAction ? IN_ACTION : tryIt + " once, and check the key's fingerprint.");
    }
    if (LOGIN.matcher(errors).find()) {
      return FindingKind.SSH_LOGIN.found(
          "The login was refused. No password or passphrase is asked for here.",
          errors.lines().filter(LOGIN.asPredicate()).findFirst().orElseThrow(),
          inAction
              ? IN_ACTION
              : "Load a key with ssh-add, or set User and IdentityFile in ~/.ssh/config.");
    }
    return FindingKind.SSH_FAILED.found(
        "ssh could not connect.", lastMessage(errors), tryIt + ", with -v.");
  }

  static Finding noClient(IOException cause) {
    return FindingKind.SSH_FAILED.found(
        "ssh could not be started.",
        cause.getMessage(),
        "Install the OpenSSH client, and put it on the PATH.");
  }

  static Finding noShell(String host, String said) {
    return FindingKind.SSH_FAILED.found(
        "The login worked, but the script did not start.",
        said,
        "Check that this prints a version: ssh " + host + " bash --version");
  }

  static String lastMessage(String output) {
    List<String> lines = output.lines().map(String::strip).filter(l -> !l.isEmpty()).toList();
    List<String> causes = lines.stream().filter(FOLLOW_UP.asPredicate().negate()).toList();
    List<String> best = causes.isEmpty() ? lines : causes;
    return best.isEmpty() ? "no message" : best.get(best.size() - 1);
  }
}
