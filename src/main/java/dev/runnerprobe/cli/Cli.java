package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.FailOn;
import dev.runnerprobe.render.Format;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.InputException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line as a whole: its commands and their common settings. */
@Command(
    name = "runnerprobe",
    description = "Probe GPU machines and say which backend profile fits each.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:every machine has a profile and no error; every check or job passed",
      "1:an error finding, no profile fits, or a failed check or job",
      "2:bad usage or an unreadable input",
      "3:no answer: not reached, unknown, or the forge failed",
      "130:interrupted"
    })
public final class Cli {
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

  public static int run(CommandContext context, String... arguments) {
    Map<String, Supplier<Object>> commands = makers(context);
    if (arguments.length > 0
        && (commands.containsKey(arguments[0])
            || List.of(arguments).equals(List.of("--version")))) {
      // picocli reads every command that it is given, which takes longer than most commands do.
      commands.keySet().retainAll(List.of(arguments[0]));
    }
    int exitCode = execute(line(commands, context), context, arguments);
    if (context.out().checkError()) {
      context.printError(new InputException("cannot write to standard output; is the disk full?"));
      return Math.max(exitCode, ExitCode.BAD_INPUT);
    }
    return exitCode;
  }

  /** picocli handles only exceptions, and the JVM would exit with 1 for an error. */
  static int execute(CommandLine line, CommandContext context, String... arguments) {
    try {
      return line.execute(arguments);
    } catch (Error e) {
      return Failures.failed(e, context);
    }
  }

  public static CommandLine commands(CommandContext context) {
    return line(makers(context), context);
  }

  private static Map<String, Supplier<Object>> makers(CommandContext context) {
    Map<String, Supplier<Object>> makers = new LinkedHashMap<>();
    makers.put("dispatch", () -> new DispatchCommand(context));
    makers.put("analyze", () -> new AnalyzeCommand(context));
    makers.put("fleet", () -> new FleetCommand(context));
    makers.put("fit", () -> new FitCommand(context));
    makers.put("inspect", () -> new InspectCommand(context));
    makers.put("report", () -> new ReportCommand(context));
    makers.put("history", () -> new HistoryCommand(context));
    makers.put("heal", () -> new HealCommand(context));
    makers.put("quarantine", () -> new QuarantineCommand(context));
    makers.put("release", () -> new ReleaseCommand(context));
    makers.put("audit", () -> new AuditCommand(context));
    makers.put("check", () -> new CheckCommand(context));
    makers.put(
        "workflow",
        () ->
            new CommandLine(new WorkflowCommand())
                .addSubcommand(new PlanCommand(context))
                .addSubcommand(new RunCommand(context)));
    makers.put("init", () -> new InitCommand(context));
    makers.put("action", () -> new ActionCommand(context));
    return makers;
  }

  private static CommandLine line(Map<String, Supplier<Object>> commands, CommandContext context) {
    CommandLine line = new CommandLine(new Cli());
    commands.values().forEach(maker -> line.addSubcommand(maker.get()));
    line.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, new CommandList());
    line.getCommandSpec().version("runnerprobe " + Report.runningVersion());
    return line.setExpandAtFiles(false)
        .setOut(new PrintWriter(context.out(), true, UTF_8))
        .setErr(new PrintWriter(context.err(), true, UTF_8))
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(context.wantsColour() ? Ansi.ON : Ansi.OFF))
        .registerConverter(Duration.class, Converters::duration)
        .registerConverter(Format.class, Converters.choice(Format.class))
        .registerConverter(FailOn.class, Converters.choice(FailOn.class))
        .setParameterExceptionHandler((e, any) -> Failures.badUsage(e, context))
        .setExecutionExceptionHandler((e, command, parsed) -> Failures.failed(e, context));
  }
}
