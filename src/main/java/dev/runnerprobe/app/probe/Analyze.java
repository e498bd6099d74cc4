package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.parse.MachineReader;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.actions.RefusalReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges saved logs and pasted output. */
public final class Analyze {
  private static final String STANDARD_INPUT = "-";

  private final MachineReports reports;
  private final ReportSender sender;

  private final CommandContext context;

  public Analyze(CommandContext context) {
    this.reports = new MachineReports(context);
    this.sender = context.sender();
    this.context = context;
  }

  /**
   * Gives one node for each file, and returns the exit code. A file that cannot be read does not
   * cost the others their answers.
   *
   * @param label the runner label of these machines, in place of any that the files state
   */
  public int run(List<String> files, @Nullable String label) {
    if (Collections.frequency(files, STANDARD_INPUT) > 1) {
      throw new InputException("standard input (-) can be read only once");
    }
    files.forEach(
        file -> context.files().input(Path.of(file.equals(STANDARD_INPUT) ? "/dev/stdin" : file)));
    List<MachineEntry> nodes = new ArrayList<>();
    int exitCode = ExitCode.OK;
    for (String file : files) {
      try {
        nodes.add(node(file, label));
      } catch (InputException e) {
        context.printError(e);
        exitCode = ExitCode.BAD_INPUT;
      }
    }
    return nodes.isEmpty()
        ? exitCode
        : Math.max(exitCode, sender.send(reports.report(nodes), "analyze"));
  }

  private MachineEntry node(String file, @Nullable String givenLabel) {
    String name = file.equals(STANDARD_INPUT) ? "stdin" : file;
    RefusalReader jobs = new RefusalReader();
    Machine machine =
        file.equals(STANDARD_INPUT)
            ? MachineReader.read(name, context.in(), jobs)
            : read(file, jobs);
    // Where another job's script ran, the machine may be that job's.
    Finding refusal = machine != null && jobs.anyScriptRan() ? null : jobs.refusal();
    if (machine == null && refusal == null) {
      throw new InputException(name + " shows no machine. " + MachineReader.READABLE);
    }
    String label = givenLabel != null || machine == null ? givenLabel : machine.label();
    Origin origin =
        new Origin(requireNonNullElse(label, name), TransportKind.FILE, null, null, name, null);
    List<Finding> findings = refusal == null ? List.of() : List.of(refusal);
    return machine == null
        ? MachineEntry.unjudged(origin, MachineEntry.UNREACHABLE, findings)
        : reports.node(origin, machine, label, findings);
  }

  private @Nullable Machine read(String file, RefusalReader jobs) {
    Path path = context.workingFolder().resolve(file);
    if (Files.isDirectory(path)) {
      throw new InputException("cannot read " + file + ": it is a folder; name the files in it");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return MachineReader.read(file, in, jobs);
    } catch (IOException e) {
      throw InputException.cannot("read", file, e);
    }
  }
}
