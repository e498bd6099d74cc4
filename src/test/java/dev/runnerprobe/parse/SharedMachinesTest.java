package dev.runnerprobe.parse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Real outputs from public reports, each against its model-labelled facts. */
class SharedMachinesTest {
  private static final Map<Symptom.Kind, String> FAULTS =
      Map.of(
          Symptom.Kind.SMI_NOT_FOUND, "smi-not-found",
          Symptom.Kind.DRIVER_NOT_LOADED, "driver-not-loaded",
          Symptom.Kind.DRIVER_LIBRARY_MISMATCH, "driver-library-mismatch",
          Symptom.Kind.NO_PERMISSION, "no-permission",
          Symptom.Kind.NVML_UNKNOWN_ERROR, "nvml-unknown-error",
          Symptom.Kind.GPU_LOST, "gpu-lost",
          Symptom.Kind.GPU_ERROR_STATE, "gpu-error-state",
          Symptom.Kind.CPU_FALLBACK, "cpu-fallback");

  static List<Path> folders() throws IOException {
    try (Stream<Path> folders = Files.list(Shared.file("machines"))) {
      return folders.filter(Files::isDirectory).sorted().toList();
    }
  }

  @Test
  void everyInputIsReadAsItsLabelsSay() throws IOException {
    Map<String, String> read = new TreeMap<>();
    Map<String, String> wanted = new TreeMap<>();
    for (Path folder : folders()) {
      String name = folder.getFileName().toString();
      try (InputStream in = Files.newInputStream(folder.resolve("input.txt"))) {
        read.put(name, summary(MachineReader.read(name, in)));
      }
      wanted.put(
          name, summary(new ObjectMapper().readTree(folder.resolve("expected.json").toFile())));
    }
    assertThat(wanted).isNotEmpty();
    org.junit.jupiter.api.Assertions.assertAll(
        wanted.keySet().stream()
            .map(name -> () -> assertThat(read.get(name)).as(name).isEqualTo(wanted.get(name))));
  }

  private static String summary(JsonNode labels) {
    // The labels give any vendor's displayed CUDA version; a machine keeps only NVIDIA's.
    boolean nvidia = labels.get("vendor").asText().equals(Vendor.NVIDIA.id());
    return String.join(
        " | ",
        labels.get("vendor").asText(),
        labels.get("driver").asText(),
        nvidia ? labels.get("driver_cuda").asText() : "null",
        labels.get("gpu_count").asText(),
        list(labels.get("gpu_names")),
        list(labels.get("memory_total_mib")),
        labels.get("fault").isNull() ? "" : labels.get("fault").asText());
  }

  private static String summary(Machine machine) {
    if (machine == null) {
      return "no machine";
    }
    return String.join(
        " | ",
        String.valueOf(machine.vendor()),
        String.valueOf(machine.driver()),
        String.valueOf(machine.driverCuda()),
        machine.gpus() == null ? "null" : String.valueOf(machine.gpus().size()),
        list(machine, Gpu::name),
        list(machine, Gpu::memoryTotalMib),
        machine.symptoms().stream()
            .map(symptom -> FAULTS.get(symptom.kind()))
            .filter(Objects::nonNull)
            .collect(joining(",")));
  }

  private static String list(JsonNode values) {
    List<String> texts = new ArrayList<>();
    values.forEach(value -> texts.add(value.asText()));
    return texts.toString();
  }

  private static String list(Machine machine, Function<Gpu, Object> part) {
    List<Object> values = machine.gpusSeen().stream().map(part).toList();
    return values.stream().allMatch(Objects::isNull) ? "[]" : values.toString();
  }
}
