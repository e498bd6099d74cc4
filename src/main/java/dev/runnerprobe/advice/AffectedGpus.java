package dev.runnerprobe.advice;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The GPUs that show one fault. They share one finding, however many they are. */
record AffectedGpus(List<Entry> found, Consumer<Finding> sink) {
  record Entry(Gpu gpu, String evidence) {}

  AffectedGpus only(Predicate<Gpu> kept) {
    return new AffectedGpus(found.stream().filter(entry -> kept.test(entry.gpu)).toList(), sink);
  }

  /** Lowers the finding to information if that holds for each of the GPUs. */
  AffectedGpus infoIf(Predicate<Gpu> harmless) {
    boolean all = found.stream().map(Entry::gpu).allMatch(harmless);
    return new AffectedGpus(found, finding -> sink.accept(finding.infoIf(all)));
  }

  AffectedGpus errorIf(Predicate<Gpu> grave) {
    boolean any = found.stream().map(Entry::gpu).anyMatch(grave);
    return new AffectedGpus(
        found, finding -> sink.accept(any ? finding.at(Severity.ERROR) : finding));
  }

  /** Gives the finding, if any GPU is affected. {@code %s} in the message becomes the GPUs. */
  void report(FindingKind kind, String message, String fix) {
    if (found.isEmpty()) {
      return;
    }
    Map<String, List<Integer>> byEvidence = new LinkedHashMap<>();
    found.forEach(
        entry ->
            byEvidence
                .computeIfAbsent(entry.evidence, any -> new ArrayList<>())
                .add(entry.gpu.index()));
    String evidence =
        byEvidence.entrySet().stream()
            .map(group -> named(group.getValue()) + ": " + group.getKey())
            .collect(joining("; "));
    String gpus = named(found.stream().map(entry -> entry.gpu.index()).toList());
    sink.accept(kind.found(message.replace("%s", gpus), evidence, fix));
  }

  static String named(List<Integer> indexes) {
    return (indexes.size() == 1 ? "GPU " : "GPUs ")
        + indexes.stream().map(String::valueOf).collect(joining(", "));
  }
}
