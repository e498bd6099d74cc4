package dev.runnerprobe.app.probe;

import dev.runnerprobe.app.RunnerRequest;
import dev.runnerprobe.transport.RemoteScript;
import dev.runnerprobe.transport.Transport;
import java.util.List;

/**
 * What to run where.
 *
 * @param runners with no targets where no label is named
 * @param script what the transports run; runners have theirs in a workflow
 */
record Mission(RunnerRequest runners, List<Transport> transports, RemoteScript script) {}
