package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cancels the runs that one dispatch made besides the one that we follow. A dispatch whose reply
 * was lost is sent again if no run is listed, and the list may only have been late.
 */
final class ExtraRuns {
  private static final Duration GAP = Duration.ofSeconds(3);

  /** How long after a dispatch its run is looked for. */
  private static final Duration LONGEST_LAG = Duration.ofSeconds(90);

  /** The runs whose names show the dispatch's id. */
  interface Listing {
    List<Run> read() throws InterruptedException;
  }

  private final DispatchLoop.Parts parts;
  private final Timing timing;
  private final String title;
  private final Listing listing;
  private final List<Instant> sends = new ArrayList<>();
  private final Set<Long> seen = new HashSet<>();
  private final List<String> left = new ArrayList<>();
  private boolean lastWasNamed;
  private boolean done;
  private Instant nextLook = Instant.EPOCH;
  private @Nullable Instant firstListed;

  ExtraRuns(DispatchLoop.Parts parts, String title, Listing listing) {
    this.parts = parts;
    this.timing = parts.timing();
    this.title = title;
    this.listing = listing;
  }

  void sent() {
    sends.add(timing.now());
  }

  /** Tells it that the server named the run of the last dispatch. */
  void named() {
    lastWasNamed = true;
  }

  /** Takes one look, if one is due. */
  void cancelSome(Run ours) throws InterruptedException {
    if (timing.reached(nextLook)) {
      cancelListed(ours);
    }
  }

  /** Looks until the list has caught up, and returns a finding where a run is still open. */
  @Nullable Finding cancelAll(Run ours) throws InterruptedException {
    while (isOpen() && !timing.reached(timing.limit().cap(end()))) {
      timing.sleepUntil(timing.limit().cap(nextLook));
      cancelListed(ours);
    }
    if (isOpen() && firstListed == null) {
      parts
          .progress()
          .note(
              title
                  + ": the dispatch was sent again, so a second run may be left; see the Actions page");
    }
    return left.isEmpty()
        ? null
        : FindingKind.RUN_LEFT.found(
            "A repeated dispatch made a second run, which could not be cancelled.",
            null,
            "Cancel it on its page: " + String.join(", ", left));
  }

  void cancelListed(Run ours) throws InterruptedException {
    if (!isOpen()) {
      return;
    }
    nextLook = timing.after(GAP);
    List<Run> listed;
    try {
      listed = listing.read();
    } catch (ForgeException e) {
      return;
    }
    firstListed = firstListed == null && !listed.isEmpty() ? timing.now() : firstListed;
    for (Run run : listed) {
      if (run.id() != ours.id() && seen.add(run.id())) {
        cancel(run);
      }
    }
    // Once the last dispatch's run is listed, so are those of the earlier ones.
    done =
        listed.size() >= sends.size()
            || (lastWasNamed && listed.stream().anyMatch(run -> run.id() == ours.id()));
  }

  private boolean isOpen() {
    return sends.size() > 1 && !done;
  }

  /** The list lags by no more than the time from the first dispatch to the first listed run. */
  private Instant end() {
    Duration lag =
        firstListed == null ? LONGEST_LAG : Duration.between(sends.get(0), firstListed).plus(GAP);
    return sends.get(sends.size() - 1).plus(lag);
  }

  private void cancel(Run extra) throws InterruptedException {
    parts.ownRuns().add(extra.id());
    try {
      Runs.Cancellation result =
          extra.isCompleted()
              ? Runs.Cancellation.ALREADY_ENDED
              : new Runs(parts.client()).cancel(extra.id());
      if (result != Runs.Cancellation.UNSUPPORTED) {
        String did = result == Runs.Cancellation.ACCEPTED ? "cancelled " : "it has already ended: ";
        parts
            .progress()
            .note(title + ": a repeated dispatch made a second run; " + did + extra.link());
        return;
      }
    } catch (ForgeException e) {
      parts.progress().note(title + ": could not cancel " + extra.link() + ". " + e.explanation());
    }
    left.add(extra.link());
  }
}
