package dev.runnerprobe.cli;

import dev.runnerprobe.app.probe.ProbeRequest;
import dev.runnerprobe.text.InputException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which machines to probe, and with what. */
final class ProbeFlags {
  @Mixin private TargetFlags targetFlags = new TargetFlags();

  @Option(
      names = "--workflow",
      paramLabel = "FILE",
      description =
          "The probe workflow; --local runs it here. Default: the one that the settings name, else runnerprobe.yml.")
  private @Nullable String workflow;

  @Option(
      names = "--input",
      paramLabel = "K=V",
      description = "An input that the workflow declares. Repeatable.")
  private Map<String, String> inputs = new LinkedHashMap<>();

  @Option(
      names = "--artifact",
      paramLabel = "NAME",
      description = "An artifact to read after the log.")
  private @Nullable String artifact;

  @Option(names = "--no-canary", description = "Launch no kernel.")
  private boolean noCanary;

  boolean isDryRun() {
    return targetFlags.isDryRun();
  }

  ProbeRequest targets() {
    ProbeRequest targets = targetFlags.targets(workflow, inputs, artifact, !noCanary);
    boolean runsWorkflow =
        targets.namesNoTarget()
            || !targets.labels().isEmpty()
            || (targets.local() && workflow != null);
    if (!runsWorkflow) {
      refuse("--workflow", workflow != null);
      refuse("--input", !inputs.isEmpty());
      refuse("--artifact", artifact != null);
    }
    return targets;
  }

  private static void refuse(String flag, boolean given) {
    if (given) {
      throw new InputException(
          flag
              + " applies only to --runner, and to --local with --workflow; other targets get runnerprobe's own probe");
    }
  }
}
