package dev.runnerprobe.engine.git;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A commit that is wanted of another repository.
 *
 * @param repository as {@code OWNER/NAME}
 * @param ref a tag, a branch, a full ref or a commit's id; empty for the default branch
 * @param history null for an action or a workflow, which has one commit
 */
public record RemoteRef(String site, String repository, String ref, @Nullable History history) {
  /**
   * What a checkout takes besides the commit.
   *
   * @param depth the commits to take, or 0 for all history, branches and tags
   */
  public record History(int depth, boolean tags) {
    static final History ONE_COMMIT = new History(1, false);
  }

  public String url() {
    return site + "/" + repository;
  }

  /** For people. */
  public String name() {
    return repository + (ref.isEmpty() ? "" : "@" + ref);
  }

  boolean isCommitId() {
    return ref.matches("\\p{XDigit}{40}|\\p{XDigit}{64}");
  }

  /**
   * The refs that it may mean. Of a tag and a branch of one name, only a checkout takes the branch.
   */
  List<String> candidates() {
    if (ref.isEmpty() || ref.startsWith("refs/")) {
      return List.of(ref.isEmpty() ? "HEAD" : ref);
    }
    String tag = "refs/tags/" + ref;
    String branch = "refs/heads/" + ref;
    return history == null ? List.of(tag, branch) : List.of(branch, tag);
  }

  History taken() {
    return requireNonNullElse(history, History.ONE_COMMIT);
  }
}
