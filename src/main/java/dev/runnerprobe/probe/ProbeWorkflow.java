package dev.runnerprobe.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Decoding;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workflow that runs the probe on a runner. A checksum in it tells whether it was edited. */
public final class ProbeWorkflow {
  public static final String FILE_NAME = "runnerprobe.yml";

  private static final String BLANK_CHECKSUM = "@checksum@";
  private static final Pattern CHECKSUM =
      Pattern.compile("(?m)(?<=^# runnerprobe-checksum: )[0-9a-f]{64}$");
  private static final String SCRIPT_INDENT = " ".repeat(10);

  private ProbeWorkflow() {}

  /** For targets that are labels and no more. */
  public static String text() {
    return text(List.of(), false);
  }

  /** With what no input may carry written in: groups, containers and, for Gitea, several labels. */
  public static String text(List<Target> targets, boolean gitea) {
    String script =
        ProbeScript.functions()
            .lines()
            .map(line -> line.isEmpty() ? line : SCRIPT_INDENT + line)
            .collect(joining("\n"));
    String unsealed =
        Decoding.resource(ProbeWorkflow.class, "workflow.yml")
            .replace("@script@", script)
            .replace("@runs-on@", TargetTable.keys(targets, gitea));
    return unsealed.replaceFirst(BLANK_CHECKSUM, sha256(unsealed));
  }

  /** Whether this is a workflow just as some release wrote it, line ends aside. */
  public static boolean isUnedited(String installed) {
    Matcher checksum = CHECKSUM.matcher(installed.replace("\r\n", "\n"));
    return checksum.find()
        && checksum.group().equals(sha256(checksum.replaceFirst(BLANK_CHECKSUM)));
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
