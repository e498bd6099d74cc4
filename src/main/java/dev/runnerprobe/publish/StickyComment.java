package dev.runnerprobe.publish;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.Comments;
import dev.runnerprobe.github.Comments.Comment;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Timing;
import java.util.List;

/** Keeps one comment for each key up to date on an issue or a pull request. */
public final class StickyComment {

  private final Client client;
  private final Comments comments;
  private final Timing timing;

  public StickyComment(Client client, Timing timing) {
    this.client = client;
    this.comments = new Comments(client);
    this.timing = timing;
  }

  /** Returns the comment's address, or throws {@link ForgeException}. */
  public String post(int number, String key, String markdown) throws InterruptedException {
    String body = CommentBody.of(key, markdown);
    List<Comment> marked = marked(number, key);
    for (Comment comment : marked) {
      if (isOurs(comment) && edited(comment, body)) {
        deleteCopies(comment, marked);
        return comment.url();
      }
    }
    Comment created = create(number, key, body, marked);
    return mergeIntoOlder(created, number, key, body).url();
  }

  /** Whether there is a comment with this key, by anyone. */
  public boolean exists(int number, String key) throws InterruptedException {
    return !marked(number, key).isEmpty();
  }

  /** A reply that quotes our comment has the marker further in. */
  private List<Comment> marked(int number, String key) throws InterruptedException {
    String marker = CommentBody.marker(key);
    return comments.list(number).stream().filter(each -> each.body().startsWith(marker)).toList();
  }

  private boolean isOurs(Comment comment) throws InterruptedException {
    return writer(client).equalsIgnoreCase(comment.author());
  }

  /** Who the token writes as. A workflow's own token cannot ask the server. */
  static String writer(Client client) throws InterruptedException {
    String workflowUser =
        client.repository().server().isGitea() ? "gitea-actions" : "github-actions[bot]";
    return requireNonNullElse(client.login(), workflowUser);
  }

  /** False where it was deleted meanwhile, or proves not to be ours to edit. */
  private boolean edited(Comment comment, String body) throws InterruptedException {
    try {
      comments.edit(comment, body);
      return true;
    } catch (ForgeException e) {
      if (e.status() == 404 || (e.status() == 403 && client.login() == null)) {
        return false;
      }
      throw e;
    }
  }

  private Comment create(int number, String key, String body, List<Comment> before)
      throws InterruptedException {
    return Creation.once(
        timing,
        () -> comments.create(number, body),
        () ->
            marked(number, key).stream()
                .filter(each -> !before.contains(each) && each.body().strip().equals(body.strip()))
                .findFirst());
  }

  /**
   * Another run may have posted at the same time, and an App's token learns its own name only from
   * a comment that it has made. The oldest comment stays.
   */
  private Comment mergeIntoOlder(Comment created, int number, String key, String body)
      throws InterruptedException {
    try {
      for (Comment older : marked(number, key)) {
        if (older.id() < created.id() && isBySameAuthor(older, created)) {
          comments.edit(older, body);
          deleteCopies(older, List.of(created));
          return older;
        }
      }
    } catch (ForgeException e) {
      // The report is posted, and the next run deletes a copy.
    }
    return created;
  }

  private void deleteCopies(Comment kept, List<Comment> marked) throws InterruptedException {
    for (Comment copy : marked) {
      try {
        if (copy.id() > kept.id() && isBySameAuthor(copy, kept)) {
          comments.delete(copy);
        }
      } catch (ForgeException e) {
        // Another run has deleted it, or the next one will.
      }
    }
  }

  private static boolean isBySameAuthor(Comment one, Comment other) {
    return !one.author().isEmpty() && one.author().equals(other.author());
  }
}
