package dev.runnerprobe.kube;

import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Capture.Remark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a node gave no answer, or only part of one. */
final class KubeException extends Exception {
  static final String BUSY = "gpus-busy";

  private final Remark remark;
  private final int httpStatus;

  KubeException(String id, String message, @Nullable String evidence, String fix) {
    this(new Remark(id, message, evidence, fix), 0);
  }

  KubeException(Remark remark, int httpStatus) {
    super(remark.message(), null, false, false);
    this.remark = remark;
    this.httpStatus = httpStatus;
  }

  Remark remark() {
    return remark;
  }

  /** That of the API's refusal, else 0. */
  int httpStatus() {
    return httpStatus;
  }

  Capture capture(String target) {
    Capture.Outcome outcome =
        remark.id().equals(BUSY) ? Capture.Outcome.BUSY : Capture.Outcome.UNREACHABLE;
    return new Capture(target, KubeTransport.NAME, outcome, "", null, null, List.of(remark));
  }
}
