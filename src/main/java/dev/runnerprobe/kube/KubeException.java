package dev.runnerprobe.kube;

import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.transport.Capture;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a node gave no answer, or only part of one. */
final class KubeException extends Exception {

  private final Finding finding;
  private final int httpStatus;

  KubeException(FindingKind kind, String message, @Nullable String evidence, String fix) {
    this(kind.found(message, evidence, fix), 0);
  }

  KubeException(Finding finding, int httpStatus) {
    super(finding.message(), null, false, false);
    this.finding = finding;
    this.httpStatus = httpStatus;
  }

  Finding finding() {
    return finding;
  }

  /** The HTTP status of the API's refusal, else 0. */
  int httpStatus() {
    return httpStatus;
  }

  Capture capture(String target) {
    return new Capture.NoAnswer(Origin.of(target, TransportKind.KUBERNETES), List.of(finding));
  }
}
