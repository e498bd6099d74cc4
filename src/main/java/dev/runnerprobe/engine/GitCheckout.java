package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What git says of the working tree.
 *
 * @param commit null where it has none
 * @param defaultBranch null where the clone does not know that of {@code origin}
 */
record GitCheckout(
    @Nullable String commit, String ref, String repository, @Nullable String defaultBranch) {
  private static final String ORIGIN = "refs/remotes/origin/";
  private static final Pattern REMOTE =
      Pattern.compile("[^/].*[:/]([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?");
  private static final Pattern REPOSITORY = Pattern.compile("[\\w.-]+/(?!\\.\\.?$)[\\w.-]+");

  /**
   * The repository is the one that is named, else that of the remote {@code origin}, else {@code
   * local/FOLDER}.
   */
  static GitCheckout of(Path tree, @Nullable String named, Map<String, String> environment)
      throws InterruptedException {
    if (named != null && !REPOSITORY.matcher(named).matches()) {
      throw new InputException("the repository must be OWNER/NAME, not \"" + named + "\"");
    }
    List<String> head = git(tree, environment, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD");
    String repository = named;
    if (repository == null) {
      Matcher remote =
          REMOTE.matcher(
              String.join("", git(tree, environment, "config", "--get", "remote.origin.url")));
      boolean found = remote.matches() && REPOSITORY.matcher(remote.group(1)).matches();
      repository =
          found
              ? remote.group(1)
              : "local/" + Objects.toString(tree.getFileName(), "root").replaceAll("[^\\w.-]", "-");
    }
    // A detached commit must not pass for a real branch, which a checkout may ask for.
    String otherwise = head.isEmpty() ? "refs/heads/main" : "refs/heads/detached-head";
    boolean onBranch = head.size() == 2 && head.get(1).startsWith("refs/");
    String defaultBranch =
        git(tree, environment, "symbolic-ref", ORIGIN + "HEAD").stream()
            .map(name -> name.replace(ORIGIN, ""))
            .findFirst()
            .orElse(null);
    return new GitCheckout(
        head.isEmpty() ? null : head.get(0),
        onBranch ? head.get(1) : otherwise,
        repository,
        defaultBranch);
  }

  private static List<String> git(Path tree, Map<String, String> environment, String... arguments)
      throws InterruptedException {
    if (!Files.exists(tree.resolve(".git"))) {
      return List.of();
    }
    try {
      Subprocess.Result result =
          new Subprocess(
                  Stream.concat(Stream.of("git"), Stream.of(arguments)).toList(), tree, environment)
              .run("", Duration.ofSeconds(10));
      return result.succeeded() ? result.out().lines().toList() : List.of();
    } catch (IOException noGit) {
      return List.of();
    }
  }

  String name() {
    return repository.substring(repository.indexOf('/') + 1);
  }

  String sha() {
    return requireNonNullElse(commit, "0".repeat(40));
  }
}
