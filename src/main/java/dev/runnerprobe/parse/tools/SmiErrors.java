package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.SymptomPatterns;
import java.util.List;
import java.util.function.Consumer;

/** What {@code nvidia-smi}, NVML or the shell says when there is no answer. */
public final class SmiErrors implements Parser {
  public static final List<String> KEYWORDS =
      List.of(
          "nvidia-smi",
          "NVIDIA-SMI",
          "NVML",
          "nvml error",
          "No devices were found",
          "Unable to determine",
          "GPU is lost",
          "fallen off the bus",
          "infoROM",
          "NVRM: API mismatch");

  private static final String NVML = "(?:Failed to (?:properly )?initialize NVML|nvml error): ";
  public static final SymptomPatterns PHRASES =
      new SymptomPatterns()
          .add(
              Kind.DRIVER_LIBRARY_MISMATCH,
              NVML + "[Dd]river/library version mismatch",
              "NVMLError_LibRmVersionMismatch",
              "NVRM: API mismatch")
          .add(
              Kind.NO_PERMISSION,
              NVML + "(?:[Ii]nsufficient [Pp]ermissions|GPU access blocked by the operating)",
              "NVIDIA-SMI has failed because you (?:are not|do not have suff)")
          .add(
              Kind.DRIVER_NOT_LOADED,
              "NVIDIA-SMI has failed because it couldn.{1,6}t communicate",
              NVML + "[Dd]river [Nn]ot [Ll]oaded",
              "NVMLError_DriverNotLoaded")
          .add(Kind.NVML_UNKNOWN_ERROR, NVML + "[Uu]nknown [Ee]rror")
          .add(
              Kind.GPU_LOST,
              "Unable to determine the device handle for (?:GPU|gpu)",
              "GPU is lost\\. Reboot",
              "GPU has fallen off the bus")
          .add(Kind.INFOROM_CORRUPT, "infoROM is corrupted")
          .add(Kind.NO_DEVICES, "(?:^|[:\\]] )No devices were found(?:$| [^a-z])")
          .add(
              Kind.SMI_FAILED,
              "NVIDIA-SMI couldn.{1,6}t find (?:libnvidia-ml|nvml)",
              "Failed to initialize NVML: (?:Function Not Found|Not Found|N/A|Not Supported)")
          .add(
              Kind.SMI_NOT_FOUND,
              "nvidia-smi: (?:command )?not found",
              "nvidia-smi[:'\"’]{1,2} No such file or directory",
              "No such file or directory: 'nvidia-smi'",
              "Command .nvidia-smi. not found",
              "(?:command not found|Unknown command): nvidia-smi",
              "nvidia-smi(?:\\.exe)?. is not recognized as",
              "nvidia-smi\\\\{0,3}\": executable file not found");

  /** The probe-node workflow prints this after any failure, even that of a present tool. */
  private static final String ANY_FAILURE = "nvidia-smi: not found";

  private final Consumer<MachineDraft> found;
  private boolean failed;

  SmiErrors(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    if (failed && line.text().equals(ANY_FAILURE)) {
      return false;
    }
    failed |= line.text().contains("| NVIDIA-SMI ");
    PHRASES.read(line.text(), this::report);
    return false;
  }

  @Override
  public void finish() {
    failed = false;
  }

  private void report(Kind kind, String evidence) {
    failed |= kind != Kind.SMI_NOT_FOUND;
    found.accept(
        new MachineDraft(kind == Kind.SMI_NOT_FOUND ? null : Vendor.NVIDIA).show(kind, evidence));
  }
}
