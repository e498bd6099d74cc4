package dev.runnerprobe.github;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The forge refused or failed, or its answers lead nowhere. The message names the cause. */
public final class ForgeException extends RuntimeException {
  static final String UNAVAILABLE = "forge-unavailable";

  private final String id;
  private final @Nullable String evidence;
  private final String fix;
  private final int status;

  public ForgeException(String id, String message, @Nullable String evidence, String fix) {
    this(id, message, evidence, fix, 0);
  }

  ForgeException(String id, String message, @Nullable String evidence, String fix, int status) {
    super(message);
    this.id = id;
    this.evidence = evidence;
    this.fix = fix;
    this.status = status;
  }

  public String id() {
    return id;
  }

  public String cause() {
    return requireNonNull(getMessage());
  }

  public @Nullable String evidence() {
    return evidence;
  }

  public String fix() {
    return fix;
  }

  /** The reply's HTTP status; 0 where there was none, and for a rate limit. */
  public int status() {
    return status;
  }

  /** A 5xx or a lost reply. A write that ended so may have been carried out. */
  public boolean isTransient() {
    return id.equals(UNAVAILABLE);
  }

  /** Whether a read that ended so may work in a while. */
  public boolean isOutage() {
    return isTransient() || id.matches("forge-unreachable|bad-reply");
  }

  /** Whether a dispatch that ended so would end the same for another label. */
  public boolean holdsForAnyLabel() {
    return id.matches(
            "bad-token|permission-denied|rate-limited|api-version|forge-unreachable|workflow-not-found|workflow-disabled|not-dispatchable|ref-not-found")
        || (id.equals("input-refused") && !String.valueOf(evidence).contains("allowed values"));
  }

  /** Whether the route is missing or closed to this token. */
  public boolean isDenied() {
    return status == 403 || status == 404;
  }

  /** Cause, evidence and fix as one text. */
  public String explanation() {
    return cause() + (evidence == null ? " " : " (" + evidence + ") ") + fix;
  }
}
