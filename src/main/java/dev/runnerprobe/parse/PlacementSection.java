package dev.runnerprobe.parse;

import dev.runnerprobe.facts.Location;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.Transcript;
import dev.runnerprobe.parse.draft.Transcript.Section;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Which machine a transcript is of, and whether a batch scheduler stands between it and a GPU. */
final class PlacementSection {
  private static final String TITLE = "placement";
  private static final String NONE_GIVEN = "Slurm gave the job no GPU";
  private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");
  private static final Pattern SCHEDULER =
      Pattern.compile(Location.KUBERNETES + "|" + Location.SLURM);
  private static final Pattern NODE = Pattern.compile("[A-Za-z0-9][\\w.-]{0,252}");
  private static final Pattern LAUNCHER = Pattern.compile("srun|bsub");

  /** What a tool says where it is installed without its hardware. */
  private static final Set<Kind> WITHOUT_HARDWARE =
      EnumSet.of(
          Kind.SMI_NOT_FOUND,
          Kind.SMI_FAILED,
          Kind.DRIVER_NOT_LOADED,
          Kind.NO_DEVICES,
          Kind.VENDOR_TOOL_FAILED,
          Kind.UNRECOGNISED_ACCELERATOR);

  private PlacementSection() {}

  static Location read(Transcript transcript) {
    Section section = transcript.section(TITLE);
    String id =
        PrintedValues.either(
            section.value("machine-id"), transcript.section("gpu-id").value("machine-id"));
    return new Location(
        PrintedValues.whole(ID, id),
        PrintedValues.whole(SCHEDULER, section.value("scheduler")),
        section.damaged() ? null : PrintedValues.whole(NODE, section.value("node")));
  }

  /** Where the GPUs are to be had from a scheduler, says that in place of the tools' complaints. */
  static void explainMissingGpus(
      Transcript transcript, ProbeDetails inspection, MachineDraft seen) {
    Section section = transcript.section(TITLE);
    boolean noneGiven = "none".equals(section.value("job-gpus"));
    // rocm-smi lists even the GPUs that the job may not open.
    if (noneGiven
        && Vendor.AMD.equals(seen.vendor)
        && inspection.opens("/dev/kfd")
        && inspection.closesRenderNodes()) {
      replace(seen, Kind.JOB_WITHOUT_GPU, NONE_GIVEN);
    }
    if (!seen.gpus.isEmpty() || !transcript.whole()) {
      return;
    }
    String launcher = PrintedValues.whole(LAUNCHER, section.value("launcher"));
    boolean bare = Accelerators.areAbsent(transcript, inspection, seen);
    if (launcher != null && bare) {
      replace(seen, Kind.LOGIN_NODE, launcher + " is on the PATH, and the PCI bus has no GPU");
    } else if (noneGiven && (bare || isClosed(inspection, seen))) {
      replace(seen, Kind.JOB_WITHOUT_GPU, NONE_GIVEN);
    }
  }

  /** Slurm closes the device nodes of the GPUs that a job did not ask for. */
  private static boolean isClosed(ProbeDetails inspection, MachineDraft seen) {
    return seen.shows(Kind.NO_DEVICES) && Accelerators.areClosed(inspection);
  }

  private static void replace(MachineDraft seen, Kind kind, String evidence) {
    seen.symptoms.removeIf(symptom -> WITHOUT_HARDWARE.contains(symptom.kind()));
    seen.gpus.clear();
    seen.vendor = null;
    seen.driver = null;
    seen.noAccelerator = true;
    seen.show(kind, evidence);
  }
}
