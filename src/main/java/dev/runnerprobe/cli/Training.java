package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.text.Decoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Loads the classes that commands need, so that the launcher can list them for an archive. It works
 * in a temporary folder, and reaches no machine or server.
 */
final class Training {
  private static final List<String> COMMANDS =
      List.of(
          "init",
          "analyze - --format text --label h100",
          "analyze - --format markdown --profile cu128 --profile nvidia/cuda:13.0.0-base-ubuntu24.04",
          "analyze - --format junit",
          "analyze log.txt",
          "analyze - --format json --save report.json",
          "audit --inventory report.json --format json",
          "audit",
          "workflow plan .github/workflows/runnerprobe.yml --input runner=h100",
          "workflow run sample.yml",
          "dispatch --local --dry-run",
          "fleet --local --dry-run",
          "--help");

  private static final String ACTION =
      "inputs: {word: {}}\nruns: {using: composite, steps: [{shell: sh, run: 'echo ${{ inputs.word }}'}]}";

  private Training() {}

  public static void main(String[] arguments) throws IOException {
    Main.prepare();
    Path folder = Files.createTempDirectory("runnerprobe");
    try {
      run(folder);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    Main.main(new String[] {"--version"});
  }

  /** Returns the commands' exit codes. */
  static List<Integer> run(Path folder) throws IOException {
    // Else a repository above the temporary folder would be taken for the one to set up.
    Files.createDirectory(folder.resolve(".git"));
    byte[] sample = Decoding.resource(Training.class, "sample-log.txt").getBytes(UTF_8);
    Files.write(folder.resolve("log.txt"), sample);
    Files.writeString(
        folder.resolve("sample.yml"), Decoding.resource(Training.class, "sample-workflow.yml"));
    Files.writeString(folder.resolve("action.yml"), ACTION);
    Path script = Files.createDirectory(folder.resolve("script"));
    Files.writeString(script.resolve("action.yml"), "runs: {using: node20, main: action.yml}");
    // The user may have no Node.
    Files.writeString(script.resolve("node"), "#!/bin/sh\necho v20.0.0")
        .toFile()
        .setExecutable(true);
    Map<String, String> environment =
        Map.of("PATH", script + ":/usr/bin:/bin", "HOME", folder.toString());
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    List<Integer> exitCodes = new ArrayList<>();
    for (String command : COMMANDS) {
      InputStream log = new ByteArrayInputStream(sample);
      exitCodes.add(
          Cli.run(
              new CommandContext(
                  environment, folder, Clock.systemUTC(), log, nowhere, nowhere, false, false),
              command.split(" ")));
    }
    return exitCodes;
  }
}
