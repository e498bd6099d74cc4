package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.engine.container.PathMap;
import dev.runnerprobe.process.ArgumentLine;
import dev.runnerprobe.process.Subprocess;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The program that runs a step's script, with GitHub's flags. An argument's {@code {0}} represents
 * the script.
 */
record Shell(String name, String program, List<String> arguments) {
  private static final String SCRIPT = "{0}";
  private static final List<String> POWERSHELL = List.of("-command", ". '{0}'");
  private static final Map<String, List<String>> FLAGS =
      Map.of(
          "bash", List.of("--noprofile", "--norc", "-e", "-o", "pipefail", SCRIPT),
          "sh", List.of("-e", SCRIPT),
          "python", List.of(SCRIPT),
          "pwsh", POWERSHELL,
          "powershell", POWERSHELL);
  private static final Map<String, String> ENDINGS =
      Map.of("bash", ".sh", "sh", ".sh", "python", ".py", "pwsh", ".ps1", "powershell", ".ps1");

  /**
   * @param written the step's {@code shell}; empty for the default
   * @param folder where a program's relative path starts
   * @throws IOException if this machine lacks the program
   */
  static Shell of(String written, String path, Path folder) throws IOException {
    if (written.isBlank()) {
      String name = Subprocess.locate("bash", path) == null ? "sh" : "bash";
      return new Shell(name, locate(name, path, folder), List.of("-e", SCRIPT));
    }
    Shell shell = asWritten(written);
    return new Shell(shell.name, locate(shell.program, path, folder), shell.arguments);
  }

  /** For a container, which finds the program itself, and where the default is sh. */
  static Shell asWritten(String written) {
    List<String> words = ArgumentLine.split(written.isBlank() ? "sh" : written);
    String program = words.get(0);
    String name = program.toLowerCase(Locale.ROOT);
    List<String> arguments =
        words.size() > 1 ? words.subList(1, words.size()) : FLAGS.getOrDefault(name, List.of());
    if (arguments.stream().noneMatch(argument -> argument.contains(SCRIPT))) {
      throw new StepFault(
          "the shell \""
              + written
              + "\" is not bash, sh, python or pwsh, so it needs {0} where the script goes: \""
              + written.strip()
              + " {0}\"");
    }
    return new Shell(name, program, arguments);
  }

  private static String locate(String program, String path, Path folder) throws IOException {
    String found =
        program.contains("/")
            ? folder.resolve(program).toString()
            : Subprocess.locate(program, path);
    if (found == null || !Files.isExecutable(Path.of(found))) {
      throw new IOException(
          program + ": command not found; install it, or name another under \"shell\"");
    }
    return found;
  }

  /**
   * Writes the script to a file whose name starts with {@code stem}, and returns the command that
   * runs it.
   */
  List<String> command(String script, Path stem, PathMap paths) throws IOException {
    String ending = ENDINGS.getOrDefault(name, "");
    String text =
        ending.equals(".ps1")
            ? "$ErrorActionPreference = 'stop'\n"
                + script
                + "\nif (Test-Path -LiteralPath variable:\\LASTEXITCODE) { exit $LASTEXITCODE }"
            : script;
    String file = stem + ending;
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
    }
    List<String> command = new ArrayList<>(List.of(program));
    arguments.forEach(
        argument ->
            command.add(
                argument
                    .replace(SCRIPT, paths.inContainer(file))
                    .replace("{{", "{")
                    .replace("}}", "}")));
    return command;
  }
}
