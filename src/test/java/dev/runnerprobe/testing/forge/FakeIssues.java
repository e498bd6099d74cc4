package dev.runnerprobe.testing.forge;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The issues and comments of a {@link FakeForge}. Like a maintainer, the token may edit anyone's.
 */
public final class FakeIssues {
  private static final int LIMIT = 65_536;

  private final List<Note> comments = new CopyOnWriteArrayList<>();
  private final List<Ticket> tickets = new CopyOnWriteArrayList<>();
  private final FakeForge forge;
  private long lastId = FakeRun.FIRST_ID;

  /** A comment. */
  public record Note(long id, long issue, String author, String body) {
    public String url() {
      return Bodies.SITE + "/" + FakeForge.REPOSITORY + "/issues/" + issue + "#issuecomment-" + id;
    }
  }

  /** An issue. */
  public record Ticket(int number, String author, String title, String body, boolean open) {}

  FakeIssues(FakeForge forge) {
    this.forge = forge;
    forge.route("GET ~/issues", this::listIssues);
    forge.route("POST ~/issues", this::createIssue);
    forge.route("PATCH ~/issues/(\\d+)", this::editIssue);
    forge.route("GET ~/issues/(\\d+)/comments", this::list);
    forge.route("POST ~/issues/(\\d+)/comments", this::create);
    forge.route("PATCH ~/issues/comments/(\\d+)", this::edit);
    forge.route("DELETE ~/issues/comments/(\\d+)", this::delete);
  }

  public Note add(long issue, String author, String body) {
    Note comment = new Note(++lastId, issue, author, body);
    comments.add(comment);
    return comment;
  }

  /** Oldest first. */
  public List<Note> comments(long issue) {
    return comments.stream().filter(comment -> comment.issue() == issue).toList();
  }

  private ResponseDefinitionBuilder list(Asked asked) {
    List<?> all = comments(asked.number()).stream().map(Bodies::comment).toList();
    return forge.isGitea() ? Replies.json(200, all) : asked.page(all, page -> page);
  }

  private ResponseDefinitionBuilder create(Asked asked) {
    String body = asked.json().get("body").asText();
    return body.length() > LIMIT
        ? tooLong()
        : Replies.json(201, Bodies.comment(add(asked.number(), forge.login(), body)));
  }

  private ResponseDefinitionBuilder edit(Asked asked) {
    String body = asked.json().get("body").asText();
    if (body.length() > LIMIT) {
      return tooLong();
    }
    for (Note old : comments) {
      if (old.id() == asked.number()) {
        Note edited = new Note(old.id(), old.issue(), old.author(), body);
        comments.set(comments.indexOf(old), edited);
        return Replies.json(200, Bodies.comment(edited));
      }
    }
    return Replies.notFound();
  }

  private ResponseDefinitionBuilder delete(Asked asked) {
    return comments.removeIf(comment -> comment.id() == asked.number())
        ? new ResponseDefinitionBuilder().withStatus(204)
        : Replies.notFound();
  }

  public static ResponseDefinitionBuilder tooLong() {
    Object error =
        Map.of("code", "custom", "message", "Body is too long (maximum is 65536 characters)");
    return Replies.json(
        422,
        Map.of(
            "message",
            "Validation Failed",
            "documentation_url",
            Bodies.SITE,
            "errors",
            List.of(error)));
  }

  public Ticket open(String author, String title, String body) {
    tickets.add(new Ticket(tickets.size() + 1, author, title, body, true));
    return tickets.get(tickets.size() - 1);
  }

  public Ticket change(int number, String body, boolean open) {
    Ticket old = tickets.get(number - 1);
    tickets.set(number - 1, new Ticket(number, old.author(), old.title(), body, open));
    return tickets.get(number - 1);
  }

  /** Oldest first. */
  public List<Ticket> tickets() {
    return List.copyOf(tickets);
  }

  /** Whoever opened them: the client must not rely on the server's filter. */
  private ResponseDefinitionBuilder listIssues(Asked asked) {
    boolean all = "all".equals(asked.query().get("state"));
    return asked.page(
        tickets.stream().filter(ticket -> all || ticket.open()).map(Bodies::issue).toList(),
        page -> page);
  }

  private ResponseDefinitionBuilder createIssue(Asked asked) {
    String body = asked.json().get("body").asText();
    return body.length() > LIMIT
        ? tooLong()
        : Replies.json(
            201, Bodies.issue(open(forge.login(), asked.json().get("title").asText(), body)));
  }

  private ResponseDefinitionBuilder editIssue(Asked asked) {
    int number = (int) asked.number();
    Ticket old = tickets.get(number - 1);
    String body = asked.json().path("body").asText(old.body());
    boolean open = asked.json().path("state").asText(old.open() ? "open" : "closed").equals("open");
    tickets.set(
        number - 1,
        new Ticket(
            number,
            old.author(),
            asked.json().path("title").asText(old.title()),
            old.body(),
            old.open()));
    return body.length() > LIMIT
        ? tooLong()
        : Replies.json(200, Bodies.issue(change(number, body, open)));
  }
}
