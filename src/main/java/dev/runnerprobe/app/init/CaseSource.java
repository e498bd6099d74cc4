package dev.runnerprobe.app.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.checks.CaseFiles;
import dev.runnerprobe.checks.Cases;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where {@code init} takes test cases from.
 *
 * @param given the paths of {@code --checks}
 * @param found the files of the repository that look like cases
 */
record CaseSource(Path root, List<Path> given, List<String> found) {
  private static final int LARGEST_WORKFLOW = 500_000;

  InstalledFile workflow() {
    return InstalledFile.workflow(root, ProbeWorkflow.CHECK_FILE_NAME);
  }

  /** The paths that the user named, now or last time, from the repository's root. */
  List<String> named() {
    if (given.isEmpty()) {
      return ProbeWorkflow.casePaths(requireNonNullElse(workflow().text(), ""));
    }
    List<String> names = new ArrayList<>();
    for (Path path : given) {
      String name = root.relativize(path.normalize()).toString().replace(File.separatorChar, '/');
      if (!name.equals(Escape.terminal(name))) {
        throw new InputException("--checks " + name + " has a character that no workflow can hold");
      }
      names.add(name.isEmpty() ? "." : name);
    }
    return names;
  }

  /**
   * Empty where there are none. A mistake in a case that nobody named stops nothing else.
   *
   * @throws InputException for a mistake in a named case
   */
  Optional<Cases> read(Consumer<String> notes) {
    List<String> named = named();
    if (!named.isEmpty()) {
      return Optional.of(CaseFiles.read(root, paths(named), notes));
    }
    try {
      return found.isEmpty()
          ? Optional.empty()
          : Optional.of(CaseFiles.read(root, paths(found), notes));
    } catch (InputException mistakes) {
      notes.accept(
          ProbeWorkflow.CHECK_FILE_NAME + " was not written. Fix these, or pass --checks PATH:");
      mistakes.lines().forEach(notes);
      return Optional.empty();
    }
  }

  /**
   * Whether GitHub would start a workflow of this size.
   *
   * @throws InputException where it would not, and the user named the cases
   */
  boolean accepts(String workflow, Cases cases, Consumer<String> notes) {
    int size = workflow.getBytes(UTF_8).length;
    if (size <= LARGEST_WORKFLOW) {
      return true;
    }
    String message =
        "%s was not written: with %d test cases it would have %d KB, and GitHub starts no workflow over 500 KB. Choose fewer with --checks PATH, or move long commands into scripts"
            .formatted(ProbeWorkflow.CHECK_FILE_NAME, cases.inOrder().size(), (size + 999) / 1000);
    if (!named().isEmpty()) {
      throw new InputException(message);
    }
    notes.accept(message);
    return false;
  }

  private static List<Path> paths(List<String> names) {
    return names.stream().map(Path::of).toList();
  }
}
