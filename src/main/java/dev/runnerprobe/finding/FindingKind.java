package dev.runnerprobe.finding;

import static dev.runnerprobe.finding.Severity.ERROR;
import static dev.runnerprobe.finding.Severity.INFO;
import static dev.runnerprobe.finding.Severity.WARNING;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every finding that a command can report. The tables of docs/reference/findings.md are generated
 * from it.
 */
public enum FindingKind {
  NO_PROFILE_FITS(ERROR, "Every candidate is ruled out."),
  PROFILE_UNKNOWN(WARNING, "A fact that the choice needs is missing."),
  MINOR_COMPAT_ONLY(WARNING, "The best candidate is newer than the driver or the installed SDK."),
  PROFILE_MISMATCH(
      ERROR,
      "The profile under `runners:` cannot run. A warning if it runs in part or is unknown, and info if it runs but another is recommended."),
  PARTIAL_COVERAGE(
      WARNING, "Some of a build's modules have no code for a GPU, so only its other kernels run."),
  CUDA_MAJORS_MIXED(
      WARNING,
      "A build's files need two CUDA majors, or one that its folder lacks. An error where a needed library is absent."),
  LABEL_MISMATCH(WARNING, "The label or `runners:` names another model, size, vendor or count."),
  PROFILE_DISAGREEMENT(
      WARNING,
      "`audit`: a file sends a label another profile than the settings or other files do."),
  PROFILE_CANNOT_RUN(
      ERROR,
      "`audit --inventory`: a file sends a label a profile or image that its machine cannot run."),
  MACHINES_DIFFER(WARNING, "Machines of different kinds are behind one label."),
  POOL_PARTLY_SEEN(
      WARNING,
      "Some of the label's runners were not seen. Info where no other is known, but no runner list shows the label."),
  MIXED_GPUS(WARNING, "The GPUs are of different models."),
  NVCC_NEWER_THAN_DRIVER(WARNING, "The driver cannot run all that the machine's nvcc builds."),
  NVCC_MAJOR_DIFFERS(
      WARNING,
      "nvcc is of another CUDA major than the label's profile, or else the recommended one."),
  DRIVER_END_OF_LIFE(INFO, "NVIDIA no longer updates the driver's branch."),
  DRIVER_ASSUMED(INFO, "The driver is that of `fit --assume-driver`, and was not measured."),
  DRIVER_LACKS_GPU(ERROR, "The driver of `fit --assume-driver` does not support a GPU."),

  SMI_NOT_FOUND(
      ERROR,
      "There is no nvidia-smi. Info where the probe saw no accelerator and none is expected."),
  SMI_HUNG(ERROR, "nvidia-smi did not end in time."),
  SMI_FAILED(ERROR, "nvidia-smi failed in a way that has no finding of its own."),
  DRIVER_NOT_LOADED(ERROR, "The kernel driver does not answer."),
  DRIVER_LIBRARY_MISMATCH(ERROR, "The kernel driver and its libraries are of different versions."),
  NO_PERMISSION(ERROR, "The job's user may not use the GPU."),
  NVML_UNKNOWN_ERROR(
      ERROR, "The management library cannot start, as when a container loses its devices."),
  NO_DEVICES(ERROR, "The driver answers but has no GPU."),
  GPU_LOST(ERROR, "A GPU no longer answers."),
  GPU_ERROR_STATE(ERROR, "nvidia-smi prints an error in place of a value."),
  INFOROM_CORRUPT(WARNING, "A GPU's InfoROM is corrupt."),
  VENDOR_TOOL_FAILED(ERROR, "Another vendor's tool hung or failed."),
  UNRECOGNISED_ACCELERATOR(WARNING, "There is an accelerator that no tool described."),
  LOGIN_NODE(ERROR, "The runner has `srun` or `bsub`, and no GPU. Info if the CPU is asked for."),
  JOB_WITHOUT_GPU(
      ERROR, "The probe ran in a Slurm job that has no GPU. Info if the CPU is asked for."),
  HEALTH_NOT_CHECKED(
      WARNING,
      "The vendor has no health checks, or none could be answered. `--fail-on warning` ignores it. Info for pasted AMD output."),
  TRANSCRIPT_CUT(WARNING, "The probe's output is cut off."),
  TOO_MANY_GPUS(WARNING, "The machine has more than the limit of 256 GPUs."),
  SEVERAL_MACHINES(WARNING, "One input holds the output of several machines."),

  CUDA_ERROR_35(ERROR, "A program found the driver too old."),
  CUDA_ERROR_222(ERROR, "A program's PTX was too new for the driver."),
  CUDA_ERROR_803(ERROR, "A program loaded a libcuda that does not match the driver."),
  CUDA_ERROR_804(ERROR, "cuda-compat is loaded on a GPU that may not use it."),
  NO_KERNEL_IMAGE(ERROR, "A program had no code for the GPU."),
  CPU_FALLBACK(ERROR, "A program gave up on the GPU and used the CPU."),

  CANARY_FAILED(ERROR, "The canary's kernel did not run or gave wrong values."),
  CANARY_SKIPPED(INFO, "The canary skipped a GPU."),
  CANARY_NOT_RUN(INFO, "The canary could not start."),

  GPU_MISSING(
      ERROR,
      "There are fewer GPUs than `runners:` says, or none behind a label that names one. A warning if the PCI bus shows more than the driver, or the driver more than CUDA."),
  GPUS_SEEN(INFO, "Kubernetes: how many of the node's GPUs the pod saw."),
  GPU_NOT_IN_POD(WARNING, "Kubernetes: the pod has no tool that shows the GPU which it asked for."),
  GPU_UNHEALTHY(
      WARNING,
      "Kubernetes: the node has fewer allocatable GPUs than its capacity. Ascend: Health is not OK; an error for Alarm and Critical."),
  GPUS_HIDDEN(WARNING, "CUDA_VISIBLE_DEVICES hides every GPU."),
  DEVICE_NODE_DENIED(ERROR, "The job may not open a device node that it needs."),
  UVM_MISSING(
      ERROR,
      "/dev/nvidia-uvm is missing. A warning outside a container, where first use may create it."),
  KFD_MISSING(ERROR, "AMD: /dev/kfd is missing."),
  ROCM_DRIVER_UNSUPPORTED(
      WARNING,
      "AMD does not support the installed ROCm, or that of the label's profile, on this kernel driver. Info for the recommended profile's."),
  LIBCUDA_MISSING(ERROR, "The loader finds no libcuda."),
  LIBCUDA_STUB(ERROR, "The loader uses the toolkit's stub of libcuda."),
  COMPAT_LOADED(INFO, "cuda-compat is loaded, and nothing shows that it does harm."),
  COMPAT_HARMFUL(
      ERROR,
      "The loaded cuda-compat is older than the driver, or does not accept it. A warning where that is likely but not proved."),
  ECC_UNCORRECTED(ERROR, "Uncorrected memory errors since the driver was loaded."),
  ECC_DEFERRED(WARNING, "AMD: uncorrected memory errors in data that nothing has used."),
  ECC_HISTORY(INFO, "Uncorrected memory errors earlier in the GPU's life."),
  ECC_OFF(WARNING, "ECC is off on a data-centre GPU."),
  ECC_CORRECTED(WARNING, "More than 50,000,000 corrected memory errors."),
  MODE_CHANGE_PENDING(WARNING, "The next reset changes the ECC or MIG mode."),
  SRAM_LIMIT(ERROR, "SRAM errors are past NVIDIA's limit."),
  ROW_REMAP_PENDING(ERROR, "A bad memory row is in use until a reset."),
  ROW_REMAP_FAILED(ERROR, "A bad memory row could not be replaced."),
  PAGE_RETIREMENT_PENDING(ERROR, "A bad memory page is in use until a reset."),
  PAGE_RETIREMENT_FAILED(ERROR, "AMD: a bad memory page could not be retired."),
  RETIRED_PAGES(WARNING, "More than 10 memory pages are retired. An error from 60."),
  RECOVERY_NEEDED(ERROR, "The driver asks for a reset, a drain or a reboot."),
  XID_FATAL(ERROR, "The kernel log has Xid 48, 62, 63, 64, 74, 79, 94, 95, 119, 120, 140 or 143."),
  XID(
      WARNING,
      "The kernel log has another Xid or an SXid. Info for those that programs cause: 13, 31, 43, 45, 68 and 109."),
  THROTTLED(
      WARNING,
      "Heat or the power supply slows the clocks. One reading cannot show that this lasts, so it is never an error."),
  TEMPERATURE_HIGH(
      WARNING,
      "The core is at 80 °C (info under load), the memory at 90 °C, or 5 °C are left to the limit. On AMD, only the last."),
  TEMPERATURE_CRITICAL(ERROR, "The core is at 90 °C, or no margin is left. On AMD, only the last."),
  POWER_LIMIT_LOW(WARNING, "The power limit is under 90% of its default."),
  PCIE_NARROW(
      WARNING,
      "The link has fewer lanes than it can have. Info outside the data centre, where that is common at idle."),
  PCIE_GENERATION(INFO, "The slot is of an older PCIe generation than the GPU."),
  FABRIC_NOT_READY(ERROR, "The NVSwitch fabric is not up."),
  NVLINK_DOWN(WARNING, "Some of a GPU's NVLinks are inactive."),
  NVLINK_ERRORS(WARNING, "NVLink has counted errors."),
  XGMI_DOWN(WARNING, "AMD: some XGMI links are down. Info where every GPU has as many up."),
  XGMI_ERRORS(WARNING, "AMD: XGMI has counted errors."),
  PERSISTENCE_OFF(WARNING, "Persistence mode is off on a probed data-centre GPU. Info elsewhere."),
  MIG_NO_INSTANCE(ERROR, "MIG is on, with no instance to run on."),
  COMPUTE_PROHIBITED(ERROR, "The compute mode allows no program."),
  COMPUTE_EXCLUSIVE(WARNING, "The compute mode allows one process only, and MPS is not seen."),
  GPU_IN_USE(
      WARNING,
      "The probe found a compute process, or more than 500 MiB in use. Info for memory that a desktop may hold, on a GPU that pods share, and in pasted output unless an AMD GPU is 90% full."),
  SHM_SMALL(WARNING, "/dev/shm is under 1 GiB."),
  MEMORY_LIMIT_LOW(INFO, "The job may use less host memory than its GPUs have."),
  MEMLOCK_LOW(INFO, "A machine with several GPUs may lock less than 64 MiB."),
  DISK_LOW(
      WARNING,
      "A disk is 80% full with under 100 GiB free, or 95% full; 80% of its inodes are used; or the workspace has under 10 GiB."),
  DISK_FULL(
      ERROR,
      "A disk is 95% full with under 100 GiB free, or 80% full with under 10 GiB; or 95% of its inodes are used."),
  CONTAINER_RUNTIME(
      ERROR, "Docker cannot give GPUs to containers. Info unless the profile is an image."),

  RUN_TIMEOUT(Subject.TARGET, ERROR, "The time of `--timeout` ran out."),
  QUEUE_TIMEOUT(Subject.TARGET, ERROR, "The job or pod did not start within `--queue-timeout`."),
  JOB_FAILED(Subject.TARGET, ERROR, "The probe failed or printed nothing."),
  NO_BASH(Subject.TARGET, ERROR, "The machine or image has no bash."),
  NO_MACHINE_OUTPUT(
      Subject.TARGET, WARNING, "The target answered, but its output shows no machine."),
  OUTPUT_CUT(
      Subject.TARGET,
      WARNING,
      "A log or artifact is too large or damaged, so only its start was read."),
  SAMPLES_MISSING(
      Subject.TARGET,
      WARNING,
      "Some samples of `fleet --samples` gave no answer. Info if their runners were busy."),
  CHECKS_UNFINISHED(Subject.TARGET, WARNING, "`check` got no result for some test case."),
  ARTIFACT_MISSING(
      Subject.TARGET, WARNING, "The run has no artifact with the name given to `--artifact`."),
  ARTIFACT_UNREADABLE(Subject.TARGET, WARNING, "That artifact holds no text file."),
  SSH_FAILED(Subject.TARGET, ERROR, "ssh could not start, connect or run the script."),
  SSH_HOST_KEY(Subject.TARGET, ERROR, "The host's key is unknown or has changed."),
  SSH_LOGIN(Subject.TARGET, ERROR, "The host refused the login."),
  SSH_LOST(Subject.TARGET, WARNING, "The connection ended before the script did."),

  WORKFLOW_NOT_FOUND(Subject.ACTIONS, ERROR, "The workflow is not on the default branch."),
  WORKFLOW_DISABLED(Subject.ACTIONS, ERROR, "The workflow is disabled."),
  WORKFLOW_OUTDATED(
      Subject.ACTIONS, ERROR, "The pushed workflow does not match the settings or the test cases."),
  NOT_DISPATCHABLE(Subject.ACTIONS, ERROR, "The workflow has no `workflow_dispatch` trigger."),
  INPUT_REFUSED(
      Subject.ACTIONS,
      ERROR,
      "The workflow does not accept an input, or requires one that was not sent."),
  REF_NOT_FOUND(Subject.ACTIONS, ERROR, "`--ref` is not a branch or tag."),
  TARGET_UNSUPPORTED(
      Subject.ACTIONS, ERROR, "The settings ask for a runner group, and Gitea has none."),
  SUMMARY_ONLY(
      Subject.ACTIONS,
      WARNING,
      "The workflow writes only to the step summary, which no API returns."),
  RUN_NOT_FOUND(Subject.ACTIONS, ERROR, "The run did not appear, or does not exist."),
  RUN_AMBIGUOUS(
      Subject.ACTIONS,
      ERROR,
      "Several runs were dispatched at once, and runnerprobe cannot identify its own."),
  RUN_HELD(Subject.ACTIONS, ERROR, "The run waits for an approval or for its concurrency group."),
  RUN_SUPERSEDED(
      Subject.ACTIONS, ERROR, "Newer dispatches cancelled the run, as they do on Gitea."),
  RUN_LEFT(
      Subject.ACTIONS, ERROR, "A run could not be cancelled, and may still be queued or running."),
  RUNNER_BUSY(Subject.ACTIONS, INFO, "Every online runner with the label is busy."),
  RUNNER_OFFLINE(
      Subject.ACTIONS,
      ERROR,
      "A listed runner with the label is offline. A warning where another one answered."),
  JOB_NOT_RUN(
      Subject.ACTIONS, ERROR, "The run ended, or had no jobs, before a runner took the job."),
  JOB_REFUSED(
      Subject.ACTIONS,
      ERROR,
      "The runner failed the job before its script started. Always an error."),
  WRONG_LABEL(Subject.ACTIONS, ERROR, "The job ran on another label than the one asked for."),
  SEVERAL_RUNNERS(
      Subject.ACTIONS,
      WARNING,
      "The run's jobs went to several runners, and one runner's log was read."),
  LOG_MISSING(Subject.ACTIONS, ERROR, "The job ended, but its log did not arrive."),
  EXPIRED(Subject.ACTIONS, ERROR, "The log or artifact has expired."),

  NO_TOKEN(Subject.FORGE, ERROR, "There is no token for the server."),
  BAD_TOKEN(Subject.FORGE, ERROR, "The server rejects the token, or the key of the GitHub App."),
  APP_NOT_INSTALLED(Subject.FORGE, ERROR, "The GitHub App is not installed on the repository."),
  PERMISSION_DENIED(Subject.FORGE, ERROR, "The token lacks a permission."),
  RATE_LIMITED(Subject.FORGE, ERROR, "A rate limit lasts longer than the command may wait."),
  FORGE_UNREACHABLE(Subject.FORGE, ERROR, "No connection to the server could be made."),
  FORGE_UNAVAILABLE(Subject.FORGE, ERROR, "The server failed, or its reply was lost."),
  FORGE_REFUSED(
      Subject.FORGE,
      ERROR,
      "The server refused a request for a reason that has no finding of its own."),
  BAD_REPLY(Subject.FORGE, ERROR, "A reply is not what the API describes."),
  API_VERSION(
      Subject.FORGE, ERROR, "The server does not offer the API version that runnerprobe uses."),
  REPOSITORY_NOT_FOUND(
      Subject.FORGE, ERROR, "The repository does not exist, or the token cannot see it."),
  NOT_FOUND(Subject.FORGE, ERROR, "A run, job or other object does not exist."),
  ISSUE_NOT_FOUND(
      Subject.FORGE,
      ERROR,
      "There is no issue or pull request with the number given to `--comment`."),
  ISSUE_LOCKED(Subject.FORGE, ERROR, "The issue or pull request is locked."),
  ISSUES_DISABLED(Subject.FORGE, ERROR, "The repository has issues disabled."),
  COMMENT_TOO_LONG(Subject.FORGE, ERROR, "The comment is longer than the server allows."),
  DASHBOARD_CONTENDED(
      Subject.FORGE, ERROR, "Other runs kept overwriting this run's update of the dashboard."),
  DASHBOARD_FULL(Subject.FORGE, ERROR, "The fleet's state does not fit in an issue."),
  DASHBOARD_NEWER(Subject.FORGE, ERROR, "A newer release wrote the dashboard's state."),

  KUBE_UNREACHABLE(Subject.KUBERNETES, ERROR, "The API server did not answer."),
  KUBE_UNAUTHORIZED(
      Subject.KUBERNETES, ERROR, "There are no credentials, or the cluster rejects them."),
  KUBE_FORBIDDEN(Subject.KUBERNETES, ERROR, "The account lacks a permission."),
  KUBE_REFUSED(Subject.KUBERNETES, ERROR, "The API server refused a request for another reason."),
  NO_SUCH_NODE(Subject.KUBERNETES, ERROR, "No node has the name or matches the selector."),
  NODE_NOT_READY(Subject.KUBERNETES, ERROR, "The node is not ready."),
  NO_GPU_RESOURCE(
      Subject.KUBERNETES, ERROR, "The node has too few of the GPU resource that the pod requests."),
  GPUS_BUSY(Subject.KUBERNETES, INFO, "Other pods hold the node's GPUs."),
  UNSCHEDULABLE(Subject.KUBERNETES, ERROR, "The scheduler cannot place the pod on the node."),
  POD_REFUSED(
      Subject.KUBERNETES, ERROR, "The Job got no pod, for example because of a quota or a policy."),
  POD_REJECTED(Subject.KUBERNETES, ERROR, "The kubelet rejected the pod."),
  POD_EVICTED(Subject.KUBERNETES, ERROR, "The pod was evicted."),
  POD_DELETED(Subject.KUBERNETES, ERROR, "Something else deleted the pod or its Job."),
  IMAGE_PULL(Subject.KUBERNETES, ERROR, "The node could not pull the image."),
  CONTAINER_NOT_STARTED(Subject.KUBERNETES, ERROR, "The node could not start the container."),
  OOM_KILLED(Subject.KUBERNETES, ERROR, "The container ran out of memory."),
  JOB_LEFT(Subject.KUBERNETES, WARNING, "A Job could not be deleted."),

  SYNTAX(Subject.WORKFLOW, ERROR, "A key is missing, or has a value of the wrong kind."),
  NEEDS(Subject.WORKFLOW, ERROR, "`needs` names an unknown job, or forms a cycle."),
  EXPRESSION(
      Subject.WORKFLOW,
      ERROR,
      "An expression is invalid, or uses a context that is not available there."),
  MATRIX(Subject.WORKFLOW, ERROR, "The matrix is invalid or too large."),
  WORKFLOW_CALL(
      Subject.WORKFLOW, ERROR, "A call of a reusable workflow is invalid, or cannot be followed."),
  RUN_NEEDS_FLAGS(
      Subject.WORKFLOW,
      WARNING,
      "A dry run found that a real one needs more flags: a required input, or `--fetch`."),
  UNKNOWN_KEY(Subject.WORKFLOW, WARNING, "A key is not in the workflow syntax."),
  ALWAYS_TRUE(
      Subject.WORKFLOW,
      WARNING,
      "A condition is always true, because it has text outside `${{ }}`.");

  /** What a finding is about. Each subject has a table in the manual. */
  public enum Subject {
    MACHINE,
    TARGET,
    ACTIONS,
    FORGE,
    KUBERNETES,
    WORKFLOW
  }

  private final Subject subject;

  private final Severity severity;
  private final String meaning;

  FindingKind(Severity severity, String meaning) {
    this(Subject.MACHINE, severity, meaning);
  }

  FindingKind(Subject subject, Severity severity, String meaning) {
    this.subject = subject;
    this.severity = severity;
    this.meaning = meaning;
  }

  /** The ids that {@code rules:} can change: those about a machine. */
  public static Set<String> configurableIds() {
    return Stream.of(values())
        .filter(kind -> kind.subject == Subject.MACHINE)
        .map(FindingKind::id)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Subject subject() {
    return subject;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Severity severity() {
    return severity;
  }

  String meaning() {
    return meaning;
  }

  public Finding found(String message, @Nullable String evidence, String fix) {
    return new Finding(this, severity, message, evidence, fix);
  }
}
