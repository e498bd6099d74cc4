package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.LabelClaims;
import dev.runnerprobe.profile.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a machine against what its label and the settings say that it is. */
final class LabelRules {
  private static final Pattern MODEL_NUMBER = Pattern.compile(".*\\d.*");

  /** ECC and the driver take up to an eighth of the size that a card is sold as. */
  private static final double SIZE_TOLERANCE = 0.2;

  private final Machine machine;
  private final String name;
  private final LabelClaims label;
  private final Expectation expected;
  private final List<Finding> findings = new ArrayList<>();

  private LabelRules(Machine machine, @Nullable String name, Expectation expected) {
    this.machine = machine;
    this.name = requireNonNullElse(name, "");
    this.label = LabelClaims.of(name);
    this.expected = expected;
  }

  static boolean expectsAccelerator(
      @Nullable String label, Expectation expected, @Nullable Profile profile) {
    return LabelClaims.of(label).namesAccelerator()
        || expected.gpu() != null
        || requireNonNullElse(expected.count(), 0) > 0
        || (profile != null && profile.vendor() != null && !profile.isCpu());
  }

  static List<Finding> findings(Machine machine, @Nullable String label, Expectation expected) {
    LabelRules rules = new LabelRules(machine, label, expected);
    if (!machine.gpusSeen().isEmpty()) {
      rules.model();
      rules.count();
      rules.mixed();
    }
    return rules.findings;
  }

  private void model() {
    String wanted = expected.gpu();
    if (wanted != null) {
      // The settings are the owner's word on what the label means.
      machine.gpusSeen().stream()
          .filter(gpu -> isWhole(gpu) && !isNamed(gpu, wanted))
          .findFirst()
          .ifPresent(
              gpu ->
                  mismatch(
                      "The settings say " + wanted + ", but the GPU is " + gpu.title() + ".",
                      gpu.title()));
      return;
    }
    List<Gpu> known =
        machine.gpusSeen().stream()
            .filter(gpu -> isWhole(gpu) && (hasKnownModel(gpu) || !machine.isNvidia()))
            .toList();
    Optional<Gpu> match =
        known.stream()
            .filter(gpu -> label.models().stream().anyMatch(model -> isNamed(gpu, model)))
            .findFirst();
    boolean judgeable =
        known.size() == machine.gpusSeen().size()
            && known.stream().allMatch(LabelRules::hasKnownModel);
    if (!label.models().isEmpty() && match.isEmpty() && judgeable) {
      mismatch(
          "The label says " + name + ", but the GPU is " + known.get(0).title() + ".",
          known.get(0).title());
    } else if (label.vendor() != null
        && machine.vendor() != null
        && !label.vendor().equals(machine.vendor())
        && !name.matches("(?i).*cu(da|\\d).*")) {
      mismatch(
          "The label says " + name + ", but the machine's vendor is " + machine.vendor() + ".",
          machine.gpusSeen().get(0).title());
    } else {
      match.ifPresent(this::size);
    }
  }

  private void size(Gpu gpu) {
    Integer wanted = label.memoryGib();
    Long found = gpu.memoryTotalMib();
    if (wanted == null || found == null || label.models().size() > 1) {
      return;
    }
    double each = found / 1024.0;
    if (Stream.of(each, each * requireNonNullElse(machine.gpuCount(), machine.gpusSeen().size()))
        .allMatch(size -> Math.abs(size - wanted) > SIZE_TOLERANCE * wanted)) {
      mismatch(
          "The label says " + name + ", but the GPU has " + Math.round(each) + " GiB.",
          found + " MiB");
    }
  }

  private void count() {
    Integer seen = machine.gpuCount();
    Integer wanted = expected.count();
    if (seen == null) {
      return;
    }
    if (wanted != null && seen > wanted) {
      mismatch(
          "The settings say count: " + wanted + ", but the machine shows " + seen + ".",
          seen + " GPUs");
    } else if (wanted == null && label.count() != null && !label.count().equals(seen)) {
      mismatch("The label says " + name + ", but the GPU count is " + seen + ".", seen + " seen");
    }
  }

  private void mixed() {
    List<String> names =
        GpuModels.forCompute(machine.gpusSeen()).stream()
            .filter(LabelRules::isWhole)
            .map(Gpu::title)
            .distinct()
            .toList();
    if (names.size() > 1) {
      findings.add(
          FindingKind.MIXED_GPUS.found(
              "The GPUs are of different models, so a job's result can depend on which it gets.",
              String.join(", ", names),
              "Give each model a runner of its own, with "
                  + (machine.isNvidia() ? "CUDA_VISIBLE_DEVICES" : "its visible devices")
                  + " set."));
    }
  }

  private void mismatch(String message, String evidence) {
    findings.add(
        FindingKind.LABEL_MISMATCH.found(
            message,
            evidence,
            "Relabel the runner, or say what it should be under runners: in the settings."));
  }

  private static boolean isWhole(Gpu gpu) {
    return gpu.name() != null && !gpu.name().endsWith("...") && !gpu.name().contains("ERR!");
  }

  /** Not so for a board number or "Graphics Device", which could be any model. */
  private static boolean hasKnownModel(Gpu gpu) {
    String words = GpuModels.words(gpu.title());
    return !words.startsWith("PG")
        && Stream.of(words.split(" "))
            .anyMatch(word -> MODEL_NUMBER.matcher(word).matches() && GpuModels.isModelWord(word));
  }

  /** Each word must be there. A10 matches the A10G but not the A100; B200 matches the GB200. */
  private static boolean isNamed(Gpu gpu, String model) {
    String words = GpuModels.words(gpu.title());
    return Stream.of(GpuModels.words(model).split(" "))
        .map(
            word ->
                word.replaceAll("(?<=[A-Z])(?=\\d)|(?<=\\d)(?=[A-Z])", " ?")
                    + (word.matches(".*\\d") ? "(?!\\d)" : ""))
        .allMatch(word -> Pattern.compile("(?<![A-Z0-9])G?" + word).matcher(words).find());
  }
}
