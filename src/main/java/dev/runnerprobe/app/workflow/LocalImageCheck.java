package dev.runnerprobe.app.workflow;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.BuildLookup;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.engine.container.ImageCheck;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.parse.MachineReader;
import dev.runnerprobe.probe.ProbeScript;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FitResult;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.ContainerSpec;
import java.io.IOException;
import java.time.Duration;
import java.time.YearMonth;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges a job's images against this machine, which is probed once, for the first GPU image. */
final class LocalImageCheck implements ImageCheck {
  private static final Pattern ASKS_FOR_GPU =
      Pattern.compile(
          "--gpus|--runtime[= ]+nvidia|nvidia\\.com/gpu|/dev/(?:nvidia|kfd)|NVIDIA_VISIBLE_DEVICES");
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private final CommandContext context;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable BuildLookup builds;
  private @Nullable Machine machine;

  LocalImageCheck(CommandContext context) {
    this.context = context;
  }

  @Override
  public @Nullable String fault(ContainerSpec container) throws InterruptedException {
    boolean asksForGpu =
        ASKS_FOR_GPU.matcher(container.options() + " " + container.env().keySet()).find();
    lock.lockInterruptibly();
    try {
      if (!asksForGpu && !Profiles.namesGpuBuild(container.image())) {
        return null;
      }
      Machine here = machine();
      // Without a GPU, such an image is there for its compilers.
      if (here == null || (!asksForGpu && requireNonNullElse(here.gpus(), List.of()).isEmpty())) {
        return null;
      }
      builds = builds != null ? builds : new BuildLookup(context, true);
      ProfileDefinition image = builds.withEvidence(ProfileDefinition.named(container.image()));
      FitResult result = Profiles.judge(here, image, YearMonth.now(context.clock()));
      boolean doubtful =
          result.fit() == Fit.UNKNOWN
              && Profiles.stack(image) != null
              && !result.lacksMachineFact();
      return result.fit() == Fit.INCOMPATIBLE || doubtful
          ? "the GPU code of %s %s run on this machine: %s"
              .formatted(container.image(), doubtful ? "may not" : "cannot", result.reason())
          : null;
    } catch (InputException unreadable) {
      return null;
    } finally {
      lock.unlock();
    }
  }

  private @Nullable Machine machine() throws InterruptedException {
    if (machine == null) {
      try {
        Subprocess probe =
            new Subprocess(List.of("bash", "-s"), context.workingFolder(), context.environment());
        machine = MachineReader.read(probe.run(ProbeScript.text(false), LIMIT).out());
      } catch (IOException noBash) {
        return null;
      }
    }
    return machine;
  }
}
