package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.advice.Fit;
import dev.runnerprobe.advice.Verdict;
import dev.runnerprobe.audit.Inventory;
import dev.runnerprobe.audit.LabelSet;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.report.StoredMachine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a saved report as an inventory of machines. */
final class Inventories {
  private Inventories() {}

  /**
   * A target that the settings name stands for the labels that they give it.
   *
   * @throws InputException where the file is no report
   */
  static Inventory read(Path file, Settings settings, Surroundings surroundings) {
    Report report = ReportJson.read(surroundings.workingFolder().resolve(file), file.toString());
    return new Inventory(
        report.nodes().stream()
            .filter(Node::reached)
            .map(node -> entry(node, Targets.named(node.target(), settings)))
            .toList());
  }

  private static Inventory.Entry entry(Node node, Target target) {
    Map<String, Verdict> fits = new HashMap<>();
    for (Node.ProfileFit profile : node.profiles()) {
      Stream.of(Fit.values())
          .filter(fit -> fit.id().equals(profile.fit()))
          .forEach(
              fit ->
                  fits.put(
                      profile.name(),
                      new Verdict(
                          fit,
                          requireNonNullElse(profile.reason(), "so says the inventory"),
                          profile.measured())));
    }
    return new Inventory.Entry(
        LabelSet.ofTarget(target.joinedLabels()), StoredMachine.of(node), fits, node.recommended());
  }
}
