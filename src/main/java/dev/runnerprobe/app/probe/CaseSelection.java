package dev.runnerprobe.app.probe;

import java.nio.file.Path;
import java.util.List;

/** The test cases to run. An empty filter lets all through. */
public record CaseSelection(
    List<Path> paths, List<String> suites, List<String> ids, List<String> tags) {}
