package dev.runnerprobe.file;

import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a command from writing over a file that it reads. Inputs and outputs may be named in any
 * order: whichever comes second is refused, with an {@link InputException}.
 */
public final class FileGuard {
  private final Path workingFolder;

  /** Each with the flag that may update it, or an empty text. */
  private final Map<Path, String> inputs = new LinkedHashMap<>();

  private final Map<String, Path> outputs = new LinkedHashMap<>();

  public FileGuard(Path workingFolder) {
    this.workingFolder = workingFolder;
  }

  public void input(Path file) {
    input(file, "");
  }

  /** For stored state, which the output of this one flag brings up to date. */
  public synchronized void input(Path file, String updatedBy) {
    inputs.merge(file, updatedBy, (one, other) -> one.equals(other) ? one : "");
    verify(file);
  }

  public synchronized void output(String flag, Path file) {
    outputs.put(flag, file);
    verify();
  }

  /** Call it before writing too, since a reader that carries on may have caught the refusal. */
  public synchronized void verify() {
    inputs.keySet().forEach(this::verify);
  }

  private void verify(Path input) {
    outputs.forEach(
        (flag, output) -> {
          if (!flag.equals(inputs.get(input)) && isSame(output, input)) {
            throw new InputException(
                flag + " " + output + " would overwrite its own input; name another file");
          }
        });
  }

  /** Whether two names lead to one file, by a link too. A device or a pipe stores nothing. */
  public boolean isSame(Path one, Path other) {
    Path first = workingFolder.resolve(one);
    Path second = workingFolder.resolve(other);
    try {
      return Files.isSameFile(first, second)
          && (Files.isRegularFile(first) || !Files.exists(first));
    } catch (IOException notBothThere) {
      return first.normalize().equals(second.normalize());
    }
  }
}
