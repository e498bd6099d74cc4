package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.CudaErrors;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Explains the symptoms that an input shows. */
public final class SymptomRules {
  private SymptomRules() {}

  /** One finding for each kind that is kept. */
  static List<Finding> findings(Machine machine, Predicate<Kind> kept) {
    Set<Kind> seen = EnumSet.noneOf(Kind.class);
    return machine.symptoms().stream()
        .filter(symptom -> kept.test(symptom.kind()) && seen.add(symptom.kind()))
        .map(symptom -> finding(machine, symptom))
        .toList();
  }

  public static Finding finding(Machine machine, Symptom symptom) {
    Explanation explanation = explain(machine, symptom);
    return FindingKind.valueOf(symptom.kind().name())
        .found(explanation.message, symptom.evidence(), explanation.fix);
  }

  /** Whether the symptom says that the GPUs are to be had from a batch scheduler. */
  static boolean isOfScheduler(Kind kind) {
    return kind == Kind.LOGIN_NODE || kind == Kind.JOB_WITHOUT_GPU;
  }

  static boolean needsLauncher(Machine machine) {
    return machine.symptoms().stream().anyMatch(symptom -> isOfScheduler(symptom.kind()));
  }

  private record Explanation(String message, String fix) {}

  private static Explanation explain(Machine machine, Symptom symptom) {
    return switch (symptom.kind()) {
      case CUDA_ERROR_35 -> cudaError(35);
      case CUDA_ERROR_222 -> cudaError(222);
      case CUDA_ERROR_803 -> cudaError(803);
      case CUDA_ERROR_804 -> cudaError(804);
      case NO_KERNEL_IMAGE -> cudaError(209);
      case DRIVER_LACKS_GPU ->
          new Explanation(
              "Driver " + machine.driver() + " does not support this machine.",
              "Leave it out of that change, or replace its GPU.");
      case CPU_FALLBACK ->
          new Explanation(
              "A program gave up on the GPU and used the CPU.",
              DriverChecks.lacksUvm(machine)
                  ? "/dev/nvidia-uvm is missing: run nvidia-modprobe -u -c=0 on the host."
                  : "Check that its build fits this driver and GPU, and that /dev/nvidia-uvm exists (nvidia-modprobe -u -c=0).");
      case UNRECOGNISED_ACCELERATOR ->
          new Explanation(
              "There is an accelerator that no tool described.",
              "Install its vendor's tool and put it on the job's PATH.");
      case LOGIN_NODE ->
          new Explanation(
              "The runner is on a cluster's login node. It has no GPU, and jobs get theirs from the scheduler.",
              "Put runners: LABEL: launcher: "
                  + (symptom.evidence().startsWith("bsub")
                      ? "bsub -I -gpu num=1"
                      : "srun --gres=gpu:1")
                  + " in the settings, then run runnerprobe init and push the workflow.");
      case JOB_WITHOUT_GPU ->
          new Explanation(
              "The probe ran in a Slurm job that has no GPU.",
              "Ask for one in the launcher, as in runners: LABEL: launcher: srun --gres=gpu:1, then run runnerprobe init and push the workflow.");
      case TRANSCRIPT_CUT ->
          new Explanation(
              "The probe's output is cut short, so some facts are unknown.",
              "Probe again, or read the whole log.");
      case TOO_MANY_GPUS ->
          new Explanation(
              "The machine has more GPUs than the limit, so only the first are judged.",
              "Give the rest a file of their own, as nvidia-smi -q -i INDEX,INDEX,... prints them.");
      case SEVERAL_MACHINES ->
          new Explanation(
              "The input holds the output of several machines, so none is judged.",
              "Give each machine a file of its own.");
      default -> machine.isAmd() ? rocmFailure(symptom) : toolFailure(symptom.kind());
    };
  }

  /** ROCm's tools say in their own words what they lack. */
  private static Explanation rocmFailure(Symptom symptom) {
    String said = symptom.evidence();
    if (said.matches(".*(?:module is NOT|not found in modules).*")) {
      return new Explanation(
          "AMD's kernel driver is not loaded.",
          "Run modprobe amdgpu. After a kernel update, rebuild the module (dkms autoinstall); Secure Boot needs it signed.");
    }
    if (said.matches(".*/dev/kfd.*(?:Permission denied|not permitted).*")) {
      return new Explanation(
          "The job's user may not open /dev/kfd.",
          AmdDriverChecks.JOIN_GROUPS + " " + AmdDriverChecks.PASS_DEVICES);
    }
    if (said.contains("/dev/kfd")) {
      return new Explanation(
          "ROCm cannot open /dev/kfd.",
          "Read the kernel log for amdgpu and kfd lines. " + AmdDriverChecks.PASS_DEVICES);
    }
    return toolFailure(symptom.kind());
  }

  private static Explanation toolFailure(Kind kind) {
    return switch (kind) {
      case SMI_NOT_FOUND ->
          new Explanation(
              "nvidia-smi is not installed, or not on the PATH.",
              "If there is an NVIDIA GPU, install its driver, or start the container with --gpus all.");
      case SMI_HUNG ->
          new Explanation(
              "nvidia-smi hangs: the driver or a GPU is stuck.",
              "Reboot, and read the kernel log for Xid lines.");
      case DRIVER_NOT_LOADED ->
          new Explanation(
              "The NVIDIA kernel driver is not loaded.",
              "Run modprobe nvidia. After a kernel update, rebuild the module (dkms autoinstall); Secure Boot needs it signed.");
      case DRIVER_LIBRARY_MISMATCH ->
          new Explanation(
              "The loaded kernel driver and its libraries are of different versions, as after an upgrade.",
              "Reboot, and exclude the driver's packages from unattended upgrades.");
      case NO_PERMISSION ->
          new Explanation(
              "The job's user may not use the GPU.",
              "Give it access to /dev/nvidia*; check the nodes' group and SELinux.");
      case NVML_UNKNOWN_ERROR ->
          new Explanation(
              "NVML cannot start. Most often a running container has lost its GPUs, after systemctl daemon-reload.",
              "Restart the container. To prevent it, assign GPUs through CDI or use the cgroupfs driver.");
      case NO_DEVICES ->
          new Explanation(
              "The driver answers but finds no GPU.",
              "Read the kernel log for NVRM lines. Blackwell needs the open kernel module, and older GPUs an older branch.");
      case GPU_LOST ->
          new Explanation(
              "A GPU no longer answers; it may have fallen off the bus.",
              "Power-cycle the machine. If it happens again, check the card's power and seating.");
      case GPU_ERROR_STATE ->
          new Explanation(
              "nvidia-smi prints an error in place of a GPU's values.",
              "Reset the GPU (nvidia-smi -r) or reboot, and read the kernel log for Xid lines.");
      case INFOROM_CORRUPT ->
          new Explanation(
              "A GPU's infoROM is corrupt. It still computes, but its error records cannot be trusted.",
              "Ask the card's maker for a repair.");
      case VENDOR_TOOL_FAILED ->
          new Explanation(
              "The accelerator's own tool hung or failed.",
              "Run it on the machine, and check that its driver is loaded.");
      default ->
          new Explanation(
              "nvidia-smi failed.",
              "Run it on the machine, and read the kernel log for NVRM lines.");
    };
  }

  private static Explanation cudaError(int code) {
    return new Explanation("A program met " + CudaErrors.explain(code) + ".", CudaErrors.fix(code));
  }
}
