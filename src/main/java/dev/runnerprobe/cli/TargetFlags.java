package dev.runnerprobe.cli;

import dev.runnerprobe.app.ProbeRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which machines to probe, and how. */
final class TargetFlags {
  @Option(
      names = "--runner",
      paramLabel = "LABEL",
      description = "Probe a runner with this label. Repeatable.")
  private List<String> labels = new ArrayList<>();

  @Option(names = "--local", description = "Probe this machine.")
  private boolean local;

  @Option(
      names = "--ssh",
      paramLabel = "HOST",
      description = "Probe a host, through your own ssh and its settings. Repeatable.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--workflow",
      paramLabel = "FILE",
      description = "The probe workflow. Default: that of the settings, else runnerprobe.yml.")
  private @Nullable String workflow;

  @Option(
      names = "--ref",
      paramLabel = "REF",
      description = "The branch or tag to run it from. Default: the default branch.")
  private @Nullable String ref;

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

  @Option(
      names = "--queue-timeout",
      paramLabel = "TIME",
      description = "How long a runner may take to start the job. Default: 10m.")
  private Duration queueTimeout = Duration.ofMinutes(10);

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long a probe may take in all. Default: 30m.")
  private @Nullable Duration timeout;

  @Option(names = "--dry-run", description = "Show what would be sent, and send nothing.")
  private boolean dryRun;

  boolean isDryRun() {
    return dryRun;
  }

  ProbeRequest targets() {
    return new ProbeRequest(
        labels, local, hosts, workflow, ref, inputs, artifact, !noCanary, queueTimeout, timeout);
  }
}
