package dev.runnerprobe.advice;

import dev.runnerprobe.advice.Clue.Weight;
import dev.runnerprobe.advice.Sign.Scope;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Weighs the clues of one failed step. Where they point different ways, the cause is unknown. */
final class StepVerdict {
  /** More output than a traceback and a launcher's summary: the step went on working. */
  private static final int FAR = 200;

  private static final int LONGEST_SHOWN = 400;
  private static final String RERUN =
      "Read the step's log. If the job passes on another runner, probe this one with runnerprobe dispatch.";

  private final StepReader reader;
  private final List<Clue> clues;
  private final boolean hosted;
  private final boolean checkout;

  StepVerdict(StepReader reader, boolean hosted, boolean checkout) {
    this.reader = reader;
    this.hosted = hosted;
    this.checkout = checkout;
    this.clues =
        reader.clues().stream()
            .filter(clue -> clue.weight() != Weight.RETRIED || reader.after(clue) == 0)
            .toList();
  }

  Diagnosis diagnosis() {
    List<Clue> custom =
        where(clue -> clue.sign().scope() == Scope.CUSTOM && clue.weight() != Weight.PASSING);
    List<Clue> firm = custom.isEmpty() ? strongest(where(this::decides)) : custom;
    if (firm.stream().map(clue -> clue.sign().cause()).distinct().count() > 1) {
      return Diagnosis.unknown(
          "mixed-signs", "The log points to more than one cause.", RERUN, lines(firm));
    }
    if (!firm.isEmpty()) {
      return firm.get(0).sign().shownBy(lines(firm));
    }
    List<Clue> own = where(clue -> clue.sign().cause() == Cause.OTHER);
    List<Clue> doubts = where(this::raisesDoubt);
    if (doubts.isEmpty()) {
      return own.isEmpty()
          ? Diagnosis.unknown(
              "no-sign",
              "No known message shows why it failed.",
              RERUN,
              shown(reader.tail().stream()))
          : Signs.OWN.shownBy(lines(own));
    }
    Sign first = doubts.get(0).sign();
    List<String> lines = lines(Stream.concat(doubts.stream().limit(2), own.stream()).toList());
    return first.cause() == Cause.UNKNOWN
        ? first.shownBy(lines)
        : Diagnosis.unknown(
            "weak-sign",
            "The log shows trouble that may not be why it failed. " + first.message(),
            RERUN,
            lines);
  }

  private boolean decides(Clue clue) {
    Sign sign = clue.sign();
    if ((sign.cause() != Cause.MACHINE && sign.cause() != Cause.PROFILE)
        || (hosted && sign.isAboutGpu())
        || (sign.scope() == Scope.CHECKOUT && !checkout)) {
      return false;
    }
    if (clue.weight() == Weight.FAILED_TEST || (sign.isAboutGpu() && leftNoGpu(clue))) {
      return true;
    }
    // Python prints a warning's source line after it.
    return !isOvertaken(clue)
        && (clue.weight() == Weight.PASSING
            ? sign.isAboutGpu() && reader.after(clue) <= 1
            : reader.after(clue) <= FAR);
  }

  /** Libraries only warn of a bad driver; the step then fails for want of a GPU. */
  private boolean leftNoGpu(Clue clue) {
    return clues.stream()
        .anyMatch(
            other ->
                !other.equals(clue)
                    && other.sign().scope() == Scope.NO_GPU
                    && (other.weight() == Weight.FAILED_TEST
                        || (other.weight() == Weight.ERROR
                            && reader.after(other) <= FAR
                            && !isOvertaken(other))));
  }

  private boolean isOvertaken(Clue clue) {
    return reader.endedOtherwise(clue)
        || clues.stream()
            .anyMatch(other -> other.sign().cause() == Cause.OTHER && other.at() > clue.at());
  }

  /** A broken driver also gives the errors of a wrong build, and both leave no GPU. */
  private static List<Clue> strongest(List<Clue> firm) {
    boolean driver = firm.stream().anyMatch(clue -> clue.sign().scope() == Scope.DRIVER);
    boolean build = firm.stream().anyMatch(clue -> clue.sign().scope() == Scope.BUILD);
    return firm.stream()
        .filter(clue -> clue.sign().scope() != Scope.BUILD || !driver)
        .filter(clue -> clue.sign().scope() != Scope.NO_GPU || !(driver || build))
        .toList();
  }

  private boolean raisesDoubt(Clue clue) {
    Sign sign = clue.sign();
    return sign.cause() != Cause.OTHER
        && (clue.weight() != Weight.PASSING
            || (sign.cause() != Cause.UNKNOWN && !(hosted && sign.isAboutGpu())));
  }

  private List<Clue> where(Predicate<Clue> wanted) {
    return clues.stream().filter(wanted).toList();
  }

  /** The clues' lines, then the runner's last word. */
  private List<String> lines(List<Clue> chosen) {
    List<String> tail = reader.tail();
    return shown(
        Stream.concat(
            chosen.stream().limit(4).map(Clue::line),
            tail.stream()
                .skip(Math.max(0, tail.size() - 1))
                .filter(line -> line.startsWith("##[error]"))));
  }

  static List<String> shown(Stream<String> lines) {
    return lines
        .map(line -> line.replaceFirst("^##\\[(?:error|warning)]", ""))
        .map(
            line ->
                line.length() <= LONGEST_SHOWN
                    ? line
                    : line.substring(0, LONGEST_SHOWN / 4)
                        + " … "
                        + line.substring(line.length() - LONGEST_SHOWN * 3 / 4))
        .distinct()
        .toList();
  }
}
