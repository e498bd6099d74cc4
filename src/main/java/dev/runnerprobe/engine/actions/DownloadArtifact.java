package dev.runnerprobe.engine.actions;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.engine.actions.Artifacts.Artifact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code actions/download-artifact}, from this run. */
record DownloadArtifact(ActionVersion release, Artifacts artifacts, WorkingTree tree)
    implements Action {
  private static final Pattern BRACES = Pattern.compile("\\{([^{}]*,[^{}]*)}");
  private static final Pattern EXTENDED = Pattern.compile("[?*+@!]\\(|\\{[^{}]*\\.\\.[^{}]*}");

  @Override
  public @Nullable String refusal(Map<String, String> inputs, Map<String, String> environment) {
    Inputs given = new Inputs(inputs);
    // Without a token GitHub's action ignores these two.
    if (!given.text("github-token").isEmpty()) {
      for (String name : List.of("run-id", "repository")) {
        String own =
            environment.getOrDefault(
                name.equals("run-id") ? "GITHUB_RUN_ID" : "GITHUB_REPOSITORY", "");
        if (!given.text(name, own).equalsIgnoreCase(own)) {
          return "it downloads from the %s %s, and only this run's artifacts are available"
              .formatted(name, given.text(name));
        }
      }
    }
    if (given.isTrue("skip-decompress", false)) {
      return "skip-decompress asks for a zip file, and a local run keeps artifacts as folders";
    }
    return EXTENDED.matcher(given.text("pattern")).find()
        ? "a local run reads *, ?, [a-z], {a,b} and a leading ! in a pattern, and not all of "
            + given.text("pattern")
        : null;
  }

  @Override
  public void main(ActionCall call) throws IOException {
    String refusal = refusal(call.inputs(), call.env());
    if (refusal != null) {
      throw new ActionFailure(refusal);
    }
    Inputs inputs = new Inputs(call.inputs());
    release.warnIfBefore(4, call);
    String path =
        inputs
            .text("path")
            .replaceFirst("^~", Matcher.quoteReplacement(CacheRoots.home(call).toString()));
    Path target = PathPattern.resolve(call.workspace(), path).normalize();
    boolean flat = inputs.strictlyTrue("merge-multiple") || !inputs.text("name").isEmpty();
    synchronized (artifacts) {
      List<Artifact> chosen = choose(inputs, call);
      flat |= release.major() >= 5 && chosen.size() == 1;
      for (Artifact artifact : chosen) {
        Path folder = flat ? target : target.resolve(artifact.name());
        unpack(artifact.folder(), folder, call);
        call.log().accept("Downloaded the artifact " + artifact.name() + " to " + folder);
      }
      if (chosen.isEmpty()) {
        call.log().accept("No artifact to download");
      }
    }
    call.setOutput().accept("download-path", target.toString());
  }

  private List<Artifact> choose(Inputs inputs, ActionCall call) throws ActionFailure {
    List<Artifact> all = artifacts.all().stream().filter(this::visible).toList();
    String name = inputs.text("name");
    String ids = inputs.text("artifact-ids");
    if (!name.isEmpty() && !ids.isEmpty()) {
      throw new ActionFailure("give name or artifact-ids, not both");
    }
    if (!name.isEmpty()) {
      return List.of(named(name, all));
    }
    if (!ids.isEmpty()) {
      Set<String> wanted = new TreeSet<>(List.of(ids.split("\\s*,\\s*")));
      List<Artifact> found =
          all.stream().filter(each -> wanted.contains(String.valueOf(each.id()))).toList();
      found.forEach(each -> wanted.remove(String.valueOf(each.id())));
      String missing = "This run has no artifact with the id " + String.join(", ", wanted);
      if (found.isEmpty()) {
        throw new ActionFailure(missing);
      }
      if (!wanted.isEmpty()) {
        call.warn().accept(missing);
      }
      return found;
    }
    String pattern = release.major() < 4 ? "" : inputs.text("pattern");
    return all.stream().filter(each -> pattern.isEmpty() || matches(pattern, each.name())).toList();
  }

  private Artifact named(String name, List<Artifact> visible) throws ActionFailure {
    Artifact artifact = artifacts.named(name);
    if (artifact == null) {
      String names = visible.stream().map(Artifact::name).collect(joining(", "));
      throw new ActionFailure(
          "no artifact is named %s; so far this run has %s"
              .formatted(name, names.isEmpty() ? "none" : names));
    }
    if (!visible(artifact)) {
      throw new ActionFailure(
          "%s was uploaded with v%d, which v%d cannot download: use v4 or later for both"
              .formatted(name, artifact.release().major(), release.major()));
    }
    return artifact;
  }

  /** GitHub keeps the artifacts of v4 and later apart from those of earlier releases. */
  private boolean visible(Artifact artifact) {
    ActionVersion uploader = artifact.release();
    return !release.known() || !uploader.known() || (release.major() < 4) == (uploader.major() < 4);
  }

  private static boolean matches(String pattern, String name) {
    if (pattern.startsWith("!")) {
      return !matches(pattern.substring(1), name);
    }
    Matcher braces = BRACES.matcher(pattern);
    if (braces.find()) {
      return Stream.of(braces.group(1).split(",", -1))
          .map(
              each -> pattern.substring(0, braces.start()) + each + pattern.substring(braces.end()))
          .anyMatch(each -> matches(each, name));
    }
    return (pattern.startsWith(".") || !name.startsWith("."))
        && Wildcard.of(pattern.replaceFirst("^(?:\\*\\*/)+", "")).matches(name);
  }

  private void unpack(Path from, Path to, ActionCall call) throws IOException {
    tree.keepOut(to, call);
    for (Path child : Trees.children(from)) {
      if (Files.isDirectory(child)) {
        unpack(child, to.resolve(child.getFileName()), call);
      } else {
        Artifacts.copyContent(child, to.resolve(child.getFileName()));
      }
    }
  }
}
