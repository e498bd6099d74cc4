package dev.runnerprobe.app;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Token;
import dev.runnerprobe.http.Proxies;
import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.publish.StickyComment;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Progress;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connection to a repository on GitHub or Gitea, and the short errands run through it. */
public final class Forge {
  /** How long a comment or a dry run waits out faults and rate limits. */
  static final Duration SHORT_TIMEOUT = Duration.ofMinutes(5);

  private final Repository repository;
  private final boolean serverGiven;
  private final CommandContext context;
  private final Timing timing;
  private final Progress progress;
  private @Nullable Client connected;

  private Forge(
      Repository repository, boolean serverGiven, CommandContext context, Sleeper sleeper) {
    this.repository = repository;
    this.serverGiven = serverGiven;
    this.context = context;
    this.timing = new Timing(context.clock(), sleeper, context.timeLimit());
    this.progress = context.progress();
  }

  /** Throws {@link InputException} for a bad option or no repository. No token is needed yet. */
  public static Forge connect(ForgeOptions options, CommandContext context) {
    return connect(options, context, Sleeper.REAL);
  }

  public static Forge connect(ForgeOptions options, CommandContext context, Sleeper sleeper) {
    RepositoryFinder finder = new RepositoryFinder(options, context);
    try {
      Repository repository = finder.find();
      return new Forge(repository, finder.wasGiven(repository.server()), context, sleeper);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** The forge of a run. Its address names the repository, if it is one. */
  public static Forge connect(RunAddress run, ForgeOptions options, CommandContext context)
      throws InterruptedException {
    RepositoryFinder finder = new RepositoryFinder(options, context);
    Repository repository = run.home() == null ? finder.find() : finder.at(run.home());
    return new Forge(repository, finder.wasGiven(repository.server()), context, Sleeper.REAL);
  }

  /** A short piece of work on the forge. */
  public interface Query<T> {
    T from(Client client) throws InterruptedException;
  }

  /** Throws {@link NoAnswerException} where the forge fails. */
  public <T> T ask(String aim, Query<T> query) {
    try {
      return query.from(client(SHORT_TIMEOUT));
    } catch (ForgeException e) {
      throw new NoAnswerException("cannot " + aim + ": " + e.explanation(), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** The self-hosted runners of this repository. */
  public ActionsTransport runners() {
    return new ActionsTransport(this, repository, timing, progress);
  }

  /** True too where that cannot be told, so that posting it says what is wrong. */
  public boolean hasComment(int number, String key) throws InterruptedException {
    try {
      return new StickyComment(client(), timing).exists(number, key);
    } catch (ForgeException e) {
      return true;
    }
  }

  /**
   * Keeps one comment for each key up to date, and returns its address.
   *
   * @throws NoAnswerException if it cannot be posted
   */
  String comment(int number, String key, String markdown) {
    return ask(
        "comment on " + repository + "#" + number,
        client -> new StickyComment(client, timing).post(number, key, markdown));
  }

  /** Throws {@link NoAnswerException} if it cannot be read. */
  public Dashboard dashboard() {
    return ask("read the dashboard", client -> Dashboard.open(client, timing));
  }

  /** Returns the dashboard's address, or throws {@link NoAnswerException}. */
  public String publish(Dashboard dashboard, Result.Fleet report) {
    return ask("update the dashboard", client -> dashboard.publish(report));
  }

  /** The client, which from now on waits out faults and rate limits for so long. */
  Client client(Duration timeout) throws InterruptedException {
    client().waitNoLongerThan(timing.after(timeout));
    return client();
  }

  Client client() throws InterruptedException {
    if (connected == null) {
      Token token = TokenFinder.find(repository.server(), serverGiven, context);
      context.masks().addVariables(Map.of("TOKEN", token.value()));
      connected =
          new Client(repository, token, new Proxies(context.environment()), timing, progress::note);
    }
    return connected;
  }

  static NoAnswerException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new NoAnswerException("interrupted", cause);
  }
}
