package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.FailOn;
import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.OutputOptions;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.render.Format;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that gives a report. */
final class OutputFlags {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (default), markdown, json or junit.")
  private Format format = Format.TEXT;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Write the report there, not to standard output.")
  private @Nullable Path output;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Also write the report there, as JSON.")
  private @Nullable Path save;

  @Option(
      names = "--fail-on",
      paramLabel = "LEVEL",
      description = "What gives exit code 1: error (default), warning or never.")
  private FailOn failOn = FailOn.ERROR;

  @Option(
      names = "--comment",
      paramLabel = "N",
      converter = Converters.IssueNumber.class,
      description = "Keep a comment up to date on this issue or pull request.")
  private @Nullable Integer comment;

  @Option(
      names = "--comment-key",
      paramLabel = "KEY",
      description = "Which comment to keep. Default: one for each command and set of targets.")
  private @Nullable String commentKey;

  @Option(
      names = "--repo",
      paramLabel = "OWNER/NAME",
      description = "The repository. Default: found as gh finds it.")
  private @Nullable String repo;

  @Option(
      names = "--api-url",
      paramLabel = "URL",
      description = "The API of an Enterprise Server or Gitea.")
  private @Nullable String apiUrl;

  @Option(
      names = "--app-id",
      paramLabel = "ID",
      description = "Sign in as this GitHub App, in place of a token.")
  private @Nullable String appId;

  @Option(names = "--app-key", paramLabel = "FILE", description = "The App's private key.")
  private @Nullable Path appKey;

  CommandContext applyTo(CommandContext context, ProfileOptions profiles) {
    Path file = output != null && output.toString().equals("-") ? null : output;
    return context.withOptions(
        profiles,
        new OutputOptions(format, file, save, comment, commentKey, failOn),
        new ForgeOptions(repo, apiUrl, appId, appKey));
  }
}
