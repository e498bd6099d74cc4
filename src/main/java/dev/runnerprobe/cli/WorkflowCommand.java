package dev.runnerprobe.cli;

import picocli.CommandLine.Command;

@Command(
    name = "workflow",
    description = "Work with a workflow file before it is pushed.",
    synopsisSubcommandLabel = "COMMAND")
final class WorkflowCommand {}
