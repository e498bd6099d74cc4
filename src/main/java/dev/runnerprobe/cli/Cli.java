package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.FailOn;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.Rehearsal;
import dev.runnerprobe.app.Surroundings;
import dev.runnerprobe.render.Format;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line as a whole: its commands, and how failures become messages and exit codes. */
@Command(
    name = "runnerprobe",
    description = "Probe GPU machines and say which backend profile fits each.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:every machine has a profile and no error; every check or job passed",
      "1:bad news: an error finding, no profile fits, or a failed check or job",
      "2:bad usage or an unreadable input",
      "3:no answer: not reached, unknown, or the forge failed",
      "130:interrupted"
    })
final class Cli {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Cli() {}

  static int run(Surroundings surroundings, String... arguments) {
    Map<String, Supplier<Object>> commands = makers(surroundings);
    if (arguments.length > 0 && commands.containsKey(arguments[0])) {
      // picocli reads every command that it is given, which takes longer than most commands do.
      commands.keySet().retainAll(List.of(arguments[0]));
    }
    Runnable rehearsed =
        commands.keySet().equals(Set.of("analyze"))
            ? Rehearsal.start(surroundings.clock())
            : () -> {};
    return line(commands, surroundings)
        .setExecutionStrategy(
            parsed -> {
              rehearsed.run();
              return new CommandLine.RunLast().execute(parsed);
            })
        .execute(arguments);
  }

  static CommandLine commands(Surroundings surroundings) {
    return line(makers(surroundings), surroundings);
  }

  private static Map<String, Supplier<Object>> makers(Surroundings surroundings) {
    Map<String, Supplier<Object>> makers = new LinkedHashMap<>();
    makers.put("dispatch", () -> new DispatchCommand(surroundings));
    makers.put("analyze", () -> new AnalyzeCommand(surroundings));
    makers.put("fleet", () -> new FleetCommand(surroundings));
    makers.put("report", () -> new ReportCommand(surroundings));
    makers.put("audit", () -> new AuditCommand(surroundings));
    makers.put("check", () -> new CheckCommand(surroundings));
    makers.put(
        "workflow",
        () ->
            new CommandLine(new WorkflowCommand())
                .addSubcommand(new PlanCommand(surroundings))
                .addSubcommand(new RunCommand(surroundings)));
    makers.put("init", () -> new InitCommand(surroundings));
    makers.put("action", () -> new ActionCommand(surroundings));
    return makers;
  }

  private static CommandLine line(
      Map<String, Supplier<Object>> commands, Surroundings surroundings) {
    CommandLine line = new CommandLine(new Cli());
    commands.values().forEach(maker -> line.addSubcommand(maker.get()));
    line.getCommandSpec().version("runnerprobe " + Report.runningVersion());
    return line.setExpandAtFiles(false)
        .setOut(new PrintWriter(surroundings.out(), true, UTF_8))
        .setErr(new PrintWriter(surroundings.err(), true, UTF_8))
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(surroundings.wantsColour() ? Ansi.ON : Ansi.OFF))
        .registerConverter(Duration.class, Converters::duration)
        .registerConverter(Format.class, Converters.choice(Format.class))
        .registerConverter(FailOn.class, Converters.choice(FailOn.class))
        .setParameterExceptionHandler((e, any) -> badUsage(e, surroundings))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, surroundings));
  }

  private static int badUsage(ParameterException e, Surroundings surroundings) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null
        && !(e instanceof UnmatchedArgumentException)
        && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr(), Ansi.OFF);
      return ExitCode.BAD_INPUT;
    }
    surroundings.complain(
        e instanceof UnmatchedArgumentException unmatched ? unknown(unmatched) : e);
    command.getErr().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return ExitCode.BAD_INPUT;
  }

  private static InputException unknown(UnmatchedArgumentException e) {
    String typed = e.getUnmatched().get(0);
    CommandSpec command = e.getCommandLine().getCommandSpec();
    if (typed.startsWith("-")) {
      String flag = typed.replaceFirst("=.*", "");
      return new InputException(
          "unknown flag " + flag + Spelling.hint(flag, command.optionsMap().keySet()));
    }
    return new InputException(
        command.subcommands().isEmpty()
            ? "unexpected argument '" + typed + "'; does a flag belong before it?"
            : "unknown command '"
                + typed
                + "'"
                + Spelling.hint(typed, command.subcommands().keySet()));
  }

  private static int failed(Exception e, Surroundings surroundings) {
    if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
      surroundings.err().println("runnerprobe: interrupted");
      return ExitCode.INTERRUPTED;
    }
    if (e instanceof InputException || e instanceof java.nio.file.InvalidPathException) {
      surroundings.complain(e);
      return ExitCode.BAD_INPUT;
    }
    if (e instanceof NoAnswerException) {
      surroundings.complain(e);
    } else {
      // Not exit code 1, which would blame the machine.
      surroundings
          .err()
          .println("runnerprobe: a fault of our own; please report it with these lines");
      surroundings.err().println(Escape.terminal(e.toString()));
      Stream.of(e.getStackTrace()).forEach(frame -> surroundings.err().println("  at " + frame));
    }
    return ExitCode.NO_ANSWER;
  }
}
