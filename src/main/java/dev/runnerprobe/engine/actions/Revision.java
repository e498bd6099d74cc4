package dev.runnerprobe.engine.actions;

import dev.runnerprobe.engine.git.Git;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a checkout is of.
 *
 * @param commit empty in a repository with no commit yet
 * @param ref the full name that it goes by, or empty
 * @param working whether it is the working tree, with its uncommitted changes
 */
record Revision(String commit, String ref, boolean working) {
  private static final List<String> PLACES =
      List.of("refs/heads/", "refs/remotes/origin/", "refs/tags/");

  static Revision head(Git git, String ref) throws IOException, InterruptedException {
    return new Revision(commit(git, "HEAD"), ref, true);
  }

  /**
   * The run's own ref or commit is the working tree; any other is as this repository has it, or
   * null.
   */
  static @Nullable Revision of(String asked, Git git) throws IOException, InterruptedException {
    String own = git.environment().getOrDefault("GITHUB_REF", "");
    Revision head = head(git, own);
    if (isOwn(asked, git.environment()) || asked.equalsIgnoreCase(head.commit())) {
      return head;
    }
    if (asked.matches("\\p{XDigit}{40}|\\p{XDigit}{64}") && !commit(git, asked).isEmpty()) {
      return new Revision(commit(git, asked), "", false);
    }
    List<String> names =
        asked.startsWith("refs/")
            ? List.of(asked, asked.replace("refs/heads/", "refs/remotes/origin/"))
            : PLACES.stream().map(place -> place + asked).toList();
    for (String name : names) {
      // show-ref takes only a ref's name, as GitHub does, and no "main~1".
      if (!git.ask("show-ref", "--verify", name).isEmpty()) {
        String ref = name.replace("refs/remotes/origin/", "refs/heads/");
        return new Revision(commit(git, name), ref, false);
      }
    }
    return null;
  }

  static boolean isOwn(String asked, Map<String, String> environment) {
    String own = environment.getOrDefault("GITHUB_REF", "");
    return asked.isEmpty()
        || asked.equals(environment.get("GITHUB_SHA"))
        || List.of(asked, "refs/heads/" + asked, "refs/tags/" + asked).contains(own);
  }

  private static String commit(Git git, String name) throws IOException, InterruptedException {
    return git.ask("rev-parse", "--quiet", "--verify", name + "^{commit}");
  }
}
