package dev.runnerprobe.github;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import org.jspecify.annotations.Nullable;

/** The forge refused or failed a request, or its replies give no answer. */
public final class ForgeException extends RuntimeException {
  private final Finding finding;
  private final int status;

  public ForgeException(FindingKind kind, String message, @Nullable String evidence, String fix) {
    this(kind.found(message, evidence, fix), 0);
  }

  public ForgeException(Finding finding, int status) {
    super(finding.message());
    this.finding = finding;
    this.status = status;
  }

  public Finding finding() {
    return finding;
  }

  /** The reply's HTTP status; 0 where there was none, and for a rate limit. */
  public int status() {
    return status;
  }

  /** True for a 5xx or a lost reply. The server may have carried out such a write. */
  public boolean isTransient() {
    return finding.kind() == FindingKind.FORGE_UNAVAILABLE;
  }

  /** Whether the same read may work later. */
  public boolean isOutage() {
    return switch (finding.kind()) {
      case FORGE_UNAVAILABLE, FORGE_UNREACHABLE, BAD_REPLY -> true;
      default -> false;
    };
  }

  /** Whether a dispatch to another label would fail in the same way. */
  public boolean holdsForAnyLabel() {
    return switch (finding.kind()) {
      case BAD_TOKEN,
          APP_NOT_INSTALLED,
          PERMISSION_DENIED,
          RATE_LIMITED,
          API_VERSION,
          FORGE_UNREACHABLE,
          WORKFLOW_NOT_FOUND,
          WORKFLOW_DISABLED,
          NOT_DISPATCHABLE,
          REF_NOT_FOUND ->
          true;
      case INPUT_REFUSED -> !String.valueOf(finding.evidence()).contains("allowed values");
      default -> false;
    };
  }

  /** Whether the route is missing, or the token may not use it. */
  public boolean isDenied() {
    return status == 403 || status == 404;
  }

  /** Whether the thing that was asked for is missing, deleted or expired. */
  public boolean isGone() {
    return status == 404 || status == 410;
  }

  public String explanation() {
    return finding.explanation();
  }
}
