package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code actions/upload-artifact}. */
record UploadArtifact(ActionVersion release, Artifacts artifacts) implements Action {

  @Override
  public PathUse pathUse() {
    return PathUse.READS;
  }

  @Override
  public void main(ActionCall call) throws IOException {
    Inputs inputs = new Inputs(call.inputs());
    release.warnIfBefore(4, call);
    String ifNone = inputs.text("if-no-files-found", "warn");
    if (!List.of("warn", "error", "ignore").contains(ifNone)) {
      throw new ActionFailure("if-no-files-found is warn, error or ignore, not '" + ifNone + "'");
    }
    boolean overwrite = inputs.strictlyTrue("overwrite");
    Glob glob = glob(inputs, call);
    List<Path> files = glob.find().stream().filter(Files::isRegularFile).toList();
    if (files.isEmpty()) {
      String none =
          "No files at %s, so no artifact is uploaded"
              .formatted(String.join(", ", inputs.lines("path")));
      if (ifNone.equals("error")) {
        throw new ActionFailure(none);
      }
      (ifNone.equals("warn") ? call.warn() : call.log()).accept(none);
      return;
    }
    String name = name(inputs, files);
    Path draft = artifacts.draft();
    try {
      String digest = Sha256.ofFiles(gather(files, root(glob.roots(), files), draft));
      Artifacts.Artifact artifact = keep(name, draft, overwrite);
      call.log().accept("Uploaded the artifact %s (files: %d)".formatted(name, files.size()));
      if (release.major() >= 4) {
        call.setOutput().accept("artifact-id", String.valueOf(artifact.id()));
        call.setOutput().accept("artifact-url", artifact.folder().toUri().toString());
        call.setOutput().accept("artifact-digest", digest);
      }
    } finally {
      Trees.delete(draft);
    }
  }

  /** Hidden files are left out since v4.4 and v3.2. */
  private Glob glob(Inputs inputs, ActionCall call) throws ActionFailure {
    int major = release.major();
    boolean old =
        major < 3 || (major == 3 && release.minor() < 2) || (major == 4 && release.minor() < 4);
    List<Glob.Option> options =
        new ArrayList<>(List.of(Glob.Option.DESCENDANTS, Glob.Option.FOLLOW_LINKS));
    if (!old && !inputs.strictlyTrue("include-hidden-files")) {
      options.add(Glob.Option.NO_HIDDEN);
    }
    return new Glob(
        inputs.required("path"),
        call.workspace(),
        CacheRoots.home(call),
        options.toArray(Glob.Option[]::new));
  }

  private String name(Inputs inputs, List<Path> files) throws ActionFailure {
    String name = inputs.text("name", "artifact");
    if (release.major() >= 7 && !inputs.isTrue("archive", true)) {
      if (files.size() > 1) {
        throw new ActionFailure("archive: false takes one file, and " + files.size() + " match");
      }
      name = files.get(0).getFileName().toString();
    }
    Artifacts.checkName(name);
    return name;
  }

  /** The deepest folder that holds where each line's search starts. */
  private static Path root(List<Path> roots, List<Path> files) {
    Path root = roots.get(0);
    while (files.contains(root) || !allUnder(roots, root)) {
      root = requireNonNull(root.getParent());
    }
    return root;
  }

  private static boolean allUnder(List<Path> paths, Path folder) {
    return paths.stream().allMatch(path -> path.startsWith(folder));
  }

  private static List<Path> gather(List<Path> files, Path root, Path draft) throws IOException {
    List<Path> copies = new ArrayList<>();
    for (Path file : files) {
      Artifacts.checkPath(root.relativize(file));
      Path copy = draft.resolve(root.relativize(file));
      Artifacts.copyContent(file, copy);
      copies.add(copy);
    }
    return copies;
  }

  private Artifacts.Artifact keep(String name, Path draft, boolean overwrite) throws IOException {
    boolean merges = release.major() < 4;
    synchronized (artifacts) {
      if (artifacts.named(name) != null && !merges && !overwrite) {
        throw new ActionFailure(
            "this run has an artifact named %s already: choose another name, or set overwrite: true"
                .formatted(name));
      }
      return artifacts.add(name, draft, release, merges);
    }
  }
}
