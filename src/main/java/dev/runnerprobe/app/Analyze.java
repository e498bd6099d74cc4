package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.advice.Finding;
import dev.runnerprobe.advice.Severity;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.MachineReader;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Origin;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture.Remark;
import dev.runnerprobe.transport.RefusalReader;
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

  private final Judge judge;
  private final Delivery delivery;
  private final ForgeOptions forge;
  private final Surroundings surroundings;

  public Analyze(
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this.judge = new Judge(profiles, surroundings);
    this.delivery = new Delivery(output, surroundings);
    this.forge = forge;
    this.surroundings = surroundings;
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
        file ->
            surroundings.files().input(Path.of(file.equals(STANDARD_INPUT) ? "/dev/stdin" : file)));
    List<Node> nodes = new ArrayList<>();
    int exitCode = ExitCode.OK;
    for (String file : files) {
      try {
        nodes.add(node(file, label));
      } catch (InputException e) {
        surroundings.complain(e);
        exitCode = ExitCode.BAD_INPUT;
      }
    }
    return nodes.isEmpty()
        ? exitCode
        : Math.max(
            exitCode,
            delivery.send(
                judge.report(nodes), "analyze", () -> Forge.connect(forge, surroundings)));
  }

  private Node node(String file, @Nullable String givenLabel) {
    String name = file.equals(STANDARD_INPUT) ? "stdin" : file;
    RefusalReader jobs = new RefusalReader();
    Machine machine =
        file.equals(STANDARD_INPUT)
            ? MachineReader.read(name, surroundings.in(), jobs)
            : read(file, jobs);
    // Where another job's script ran, the machine may be that job's.
    Remark refusal = machine != null && jobs.anyScriptRan() ? null : jobs.refusal();
    if (machine == null && refusal == null) {
      throw new InputException(name + " shows no machine. " + MachineReader.READABLE);
    }
    String label = givenLabel != null || machine == null ? givenLabel : machine.label();
    Origin origin = new Origin(requireNonNullElse(label, name), "file", null, null, name, null);
    List<Finding> remarks =
        refusal == null ? List.of() : List.of(Sample.finding(refusal, Severity.ERROR));
    return machine == null
        ? Node.unjudged(origin, Node.UNREACHABLE, remarks)
        : judge.node(origin, machine, label, remarks);
  }

  private @Nullable Machine read(String file, RefusalReader jobs) {
    Path path = surroundings.workingFolder().resolve(file);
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
