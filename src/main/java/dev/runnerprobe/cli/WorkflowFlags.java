package dev.runnerprobe.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that a workflow's plan and its run share. */
final class WorkflowFlags {
  @Parameters(paramLabel = "FILE", description = "The workflow.")
  Path file = Path.of("");

  @Option(
      names = "--input",
      paramLabel = "K=V",
      description = "An input that the workflow declares. Repeatable.")
  Map<String, String> inputs = new LinkedHashMap<>();

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "Only this job and the jobs that it needs. Repeatable.")
  List<String> jobs = new ArrayList<>();

  @Option(
      names = "--actions-url",
      paramLabel = "URL",
      description =
          "The site that other repositories are fetched from. Default: this repository's forge.")
  @Nullable String actionsUrl;
}
