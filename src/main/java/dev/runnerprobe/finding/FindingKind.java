package dev.runnerprobe.finding;

import static dev.runnerprobe.finding.Severity.ERROR;
import static dev.runnerprobe.finding.Severity.INFO;
import static dev.runnerprobe.finding.Severity.WARNING;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every finding that judging a machine can give. The page of findings is generated from this. */
public enum FindingKind {
  NO_PROFILE_FITS(ERROR, "Every candidate is ruled out."),
  PROFILE_UNKNOWN(WARNING, "A fact that the choice needs is missing."),
  MINOR_COMPAT_ONLY(WARNING, "The best candidate is newer than the driver or the installed SDK."),
  PROFILE_MISMATCH(
      ERROR,
      "The profile under `runners:` cannot run. A warning if it runs in part or is unknown, and info if it runs but another is recommended."),
  LABEL_MISMATCH(WARNING, "The label or `runners:` names another model, size, vendor or count."),
  PROFILE_DISAGREEMENT(
      WARNING,
      "`audit`: a file sends a label another profile than the settings or other files do."),
  PROFILE_CANNOT_RUN(
      ERROR,
      "`audit --inventory`: a file sends a label a profile or image that its machine cannot run."),
  MACHINES_DIFFER(WARNING, "`fleet --samples` met machines of different kinds behind one label."),
  MIXED_GPUS(WARNING, "The GPUs are of different models."),
  NVCC_NEWER_THAN_DRIVER(WARNING, "The driver cannot run all that the machine's nvcc builds."),
  NVCC_MAJOR_DIFFERS(WARNING, "nvcc is of another CUDA major than the recommended profile."),
  DRIVER_END_OF_LIFE(INFO, "NVIDIA no longer updates the driver's branch."),

  SMI_NOT_FOUND(
      ERROR,
      "There is no nvidia-smi. Info where the probe saw no accelerator and none is expected."),
  SMI_HUNG(ERROR, "nvidia-smi passed its deadline."),
  SMI_FAILED(ERROR, "nvidia-smi failed in a way that has no finding of its own."),
  DRIVER_NOT_LOADED(ERROR, "The kernel driver does not answer."),
  DRIVER_LIBRARY_MISMATCH(ERROR, "The kernel driver and its libraries are of different versions."),
  NO_PERMISSION(ERROR, "The job's user may not use the GPU."),
  NVML_UNKNOWN_ERROR(
      ERROR, "The management library cannot start, as when a container loses its devices."),
  NO_DEVICES(ERROR, "The driver answers but has no GPU."),
  GPU_LOST(ERROR, "A GPU no longer answers."),
  GPU_ERROR_STATE(ERROR, "nvidia-smi prints an error in place of a value."),
  INFOROM_CORRUPT(WARNING, "A GPU's record store is damaged."),
  VENDOR_TOOL_FAILED(ERROR, "Another vendor's tool hung or failed."),
  UNRECOGNISED_ACCELERATOR(WARNING, "There is an accelerator that no tool described."),
  TRANSCRIPT_CUT(WARNING, "The probe's output lacks its end."),
  TOO_MANY_GPUS(WARNING, "The machine has more than the limit of 256 GPUs."),
  SEVERAL_MACHINES(WARNING, "One input holds the output of several machines."),

  CUDA_ERROR_35(ERROR, "A program found the driver too old."),
  CUDA_ERROR_222(ERROR, "A program's PTX was too new for the driver."),
  CUDA_ERROR_803(ERROR, "A program loaded a libcuda that does not match the driver."),
  CUDA_ERROR_804(ERROR, "cuda-compat is loaded on a GPU that may not use it."),
  NO_KERNEL_IMAGE(ERROR, "A program had no code for the GPU."),
  CPU_FALLBACK(ERROR, "A program gave up on the GPU and used the CPU."),

  CANARY_FAILED(ERROR, "The canary's kernel did not run or gave wrong values."),
  CANARY_SKIPPED(INFO, "The canary left a GPU alone."),
  CANARY_NOT_RUN(INFO, "The canary could not start."),

  GPU_MISSING(
      ERROR,
      "There are fewer GPUs than `runners:` says, or none behind a label that names one. A warning if the PCI bus shows more than the driver, or the driver more than CUDA."),
  GPUS_SEEN(INFO, "Kubernetes: how many of the node's GPUs the pod saw."),
  GPU_NOT_IN_POD(WARNING, "Kubernetes: the pod has no tool that shows the GPU which it asked for."),
  GPU_UNHEALTHY(WARNING, "Kubernetes: the node can hand out fewer GPUs than it has."),
  GPUS_HIDDEN(WARNING, "CUDA_VISIBLE_DEVICES hides every GPU."),
  DEVICE_NODE_DENIED(ERROR, "The job may not open a device node that it needs."),
  UVM_MISSING(
      ERROR,
      "/dev/nvidia-uvm is missing. A warning outside a container, where first use may create it."),
  LIBCUDA_MISSING(ERROR, "The loader finds no libcuda."),
  LIBCUDA_STUB(ERROR, "The loader takes the toolkit's stub of libcuda."),
  COMPAT_LOADED(INFO, "cuda-compat is loaded, and nothing shows that it does harm."),
  COMPAT_HARMFUL(
      ERROR,
      "The loaded cuda-compat is older than the driver, or does not accept it. A warning where that is likely but not proved."),
  ECC_UNCORRECTED(ERROR, "Uncorrected memory errors since the driver was loaded."),
  ECC_HISTORY(INFO, "Uncorrected memory errors earlier in the GPU's life."),
  ECC_OFF(WARNING, "ECC is off on a data-centre GPU."),
  ECC_CORRECTED(WARNING, "More than 50,000,000 corrected memory errors."),
  MODE_CHANGE_PENDING(WARNING, "The next reset changes the ECC or MIG mode."),
  SRAM_LIMIT(ERROR, "SRAM errors are past NVIDIA's limit."),
  ROW_REMAP_PENDING(ERROR, "A bad memory row is in use until a reset."),
  ROW_REMAP_FAILED(ERROR, "A bad memory row could not be replaced."),
  PAGE_RETIREMENT_PENDING(ERROR, "A bad memory page is in use until a reset."),
  RETIRED_PAGES(WARNING, "More than 10 memory pages are retired. An error from 60."),
  RECOVERY_NEEDED(ERROR, "The driver asks for a reset, a drain or a reboot."),
  XID_FATAL(ERROR, "The kernel log has Xid 48, 62, 63, 64, 74, 79, 94, 95, 119, 120, 140 or 143."),
  XID(
      WARNING,
      "It has another Xid or an SXid. Info for those that programs cause: 13, 31, 43, 45, 68 and 109."),
  THROTTLED(
      WARNING,
      "Heat or the power supply holds the clocks down. One reading cannot show that this lasts, so it is never an error."),
  TEMPERATURE_HIGH(
      WARNING,
      "The core is at 80 °C (info under load), the memory at 90 °C, or 5 °C are left to the limit."),
  TEMPERATURE_CRITICAL(ERROR, "The core is at 90 °C, or no margin is left."),
  POWER_LIMIT_LOW(WARNING, "The power limit is under 90% of its default."),
  PCIE_NARROW(
      WARNING,
      "The link has fewer lanes than it can have. Info outside the data centre, where that is common at idle."),
  PCIE_GENERATION(INFO, "The slot is of an older PCIe generation than the GPU."),
  FABRIC_NOT_READY(ERROR, "The NVSwitch fabric is not up."),
  NVLINK_DOWN(WARNING, "Some of a GPU's NVLinks are inactive."),
  NVLINK_ERRORS(WARNING, "NVLink has counted errors."),
  PERSISTENCE_OFF(WARNING, "Persistence mode is off on a probed data-centre GPU. Info elsewhere."),
  MIG_NO_INSTANCE(ERROR, "MIG is on, with no instance to run on."),
  COMPUTE_PROHIBITED(ERROR, "The compute mode allows no program."),
  COMPUTE_EXCLUSIVE(WARNING, "The compute mode allows one process only, and MPS is not seen."),
  GPU_IN_USE(
      WARNING,
      "The probe met a compute process, or more than 500 MiB in use. Info for memory that a desktop may hold, on a GPU that pods share, and in pasted output."),
  SHM_SMALL(WARNING, "/dev/shm is under 1 GiB."),
  MEMORY_LIMIT_LOW(INFO, "The job may use less host memory than its GPUs have."),
  MEMLOCK_LOW(INFO, "A machine with several GPUs may lock less than 64 MiB."),
  DISK_LOW(
      WARNING,
      "A disk is 80% full with under 100 GiB free, or 95% full; 80% of its inodes are used; or the workspace has under 10 GiB."),
  DISK_FULL(
      ERROR,
      "A disk is 95% full with under 100 GiB free, or 80% full with under 10 GiB; or 95% of its inodes are used."),
  CONTAINER_RUNTIME(ERROR, "Docker cannot hand out GPUs. Info unless the profile is an image.");

  private final Severity severity;
  private final String meaning;

  FindingKind(Severity severity, String meaning) {
    this.severity = severity;
    this.meaning = meaning;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Severity severity() {
    return severity;
  }

  String meaning() {
    return meaning;
  }

  public Finding found(String message, @Nullable String evidence, String fix) {
    return new Finding(id(), severity, message, evidence, fix);
  }
}
