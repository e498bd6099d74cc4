package dev.runnerprobe.engine.cancel;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether a run, a matrix or a job is to stop. Asked to, it may still clean up; forced, it may not.
 */
public final class Cancellation {
  private final @Nullable Cancellation parent;
  private final boolean shielded;

  /** One set for a whole run; each watcher looks at its own cancellation when any changes. */
  private final Set<Runnable> watchers;

  private volatile @Nullable String reason;
  private volatile boolean forced;

  public Cancellation() {
    this(null, false, ConcurrentHashMap.newKeySet());
  }

  private Cancellation(@Nullable Cancellation parent, boolean shielded, Set<Runnable> watchers) {
    this.parent = parent;
    this.shielded = shielded;
    this.watchers = watchers;
  }

  /** A cancellation for a part of this work. Only force reaches a shielded one. */
  public Cancellation part(boolean isShielded) {
    return new Cancellation(this, isShielded, watchers);
  }

  public void ask(String why) {
    reason = requireNonNullElse(reason(), why);
    watchers.forEach(Runnable::run);
  }

  public void force() {
    forced = true;
    watchers.forEach(Runnable::run);
  }

  /** Null while the work may go on. */
  public @Nullable String reason() {
    return reason != null || parent == null || (shielded && !parent.isForced())
        ? reason
        : parent.reason();
  }

  public boolean isAsked() {
    return reason() != null;
  }

  public boolean isForced() {
    return forced || (parent != null && parent.isForced());
  }

  void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  void forget(Runnable watcher) {
    watchers.remove(watcher);
  }
}
