package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.audit.Audit;
import dev.runnerprobe.audit.Claim;
import dev.runnerprobe.audit.CommittedBuilds;
import dev.runnerprobe.audit.CompiledBuilds;
import dev.runnerprobe.audit.RunsOn;
import dev.runnerprobe.config.RepositoryRoot;
import dev.runnerprobe.file.FileGuard;
import dev.runnerprobe.project.Build;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.PlanScope;
import dev.runnerprobe.workflow.TriggerInputs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a repository's workflow files, and names them as its maintainers would. */
public final class WorkflowFiles {
  private static final List<String> FOLDERS = List.of(".github/workflows", ".gitea/workflows");

  private final Path workingFolder;
  private final Path root;
  private final FileGuard guard;
  private final Clock clock;

  /**
   * Each self-hosted {@code runs-on}, each build that a job sends to one, and those it compiles.
   */
  public record Survey(List<RunsOn> runners, List<Claim> builds, List<Build> compiled) {}

  public WorkflowFiles(CommandContext context) {
    this.workingFolder = context.workingFolder();
    this.clock = context.clock();
    this.guard = context.files();
    this.root = RepositoryRoot.of(workingFolder);
  }

  /** Each path is a file, a folder of workflows or a repository; with none, this repository. */
  public List<Path> under(List<Path> paths) {
    if (paths.isEmpty()) {
      return inRepository(root);
    }
    return paths.stream()
        .flatMap(
            path -> {
              Path full = workingFolder.resolve(path).normalize();
              if (!Files.isDirectory(full)) {
                return Stream.of(full);
              }
              List<Path> nested =
                  Stream.concat(
                          inRepository(full).stream(),
                          full.endsWith(".github")
                              ? list(full.resolve("workflows")).stream()
                              : Stream.empty())
                      .toList();
              return (nested.isEmpty() ? list(full) : nested).stream();
            })
        .distinct()
        .toList();
  }

  /** The self-hosted labels that this repository's workflows use. */
  public List<String> labels() {
    return Audit.labels(plans());
  }

  /** What this repository's workflows ask for, whatever its settings say. */
  public Survey survey() {
    List<Plan> plans = plans();
    CommittedBuilds files = new CommittedBuilds(guard::input);
    Audit audit = new Audit(plans, files, Audit.Standard.NONE, YearMonth.now(clock));
    return new Survey(
        RunsOn.in(plans),
        audit.mappings().stream().map(Audit.Mapped::claim).toList(),
        CompiledBuilds.in(plans, files));
  }

  /** A file that cannot be read gives none. */
  private List<Plan> plans() {
    List<Plan> plans = new ArrayList<>();
    for (Path file : under(List.of())) {
      try {
        plans.add(followed(file).get(0));
      } catch (InputException unreadable) {
        // GitHub runs no job of it either.
      }
    }
    return plans;
  }

  /** Throws {@link InputException} where the file cannot be read or is not YAML. */
  public Plan plan(Path file, TriggerInputs trigger, PlanScope scope) {
    return Plan.of(full(file), rootOf(file), this::nameOfInput, trigger, scope);
  }

  /** As {@link Plan#followed}. */
  public List<Plan> followed(Path file) {
    return Plan.followed(full(file), rootOf(file), this::nameOfInput);
  }

  /** As {@link #plan}, for a run. */
  public LoadedWorkflow load(
      Path file, @Nullable String event, Map<String, String> inputs, @Nullable Payload payload) {
    return new LoadedWorkflow(full(file), rootOf(file), this::nameOfInput, event, inputs, payload);
  }

  /** A workflow by its path, or else by its file's name in this repository. */
  public Path named(String name) {
    return Stream.concat(Stream.of(workingFolder), FOLDERS.stream().map(root::resolve))
        .map(folder -> folder.resolve(name))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(Path.of(name));
  }

  /** The planner asks for the name of each workflow and action that it reads. */
  private String nameOfInput(Path file) {
    guard.input(file);
    return name(file);
  }

  private Path full(Path file) {
    return workingFolder.resolve(file).toAbsolutePath().normalize();
  }

  /** A path from the repository's root, as annotations need it, where it is under that. */
  String name(Path file) {
    return (file.startsWith(root) ? root.relativize(file) : file)
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The root of the repository that a workflow belongs to. */
  public Path rootOf(Path file) {
    Path folder = requireNonNullElse(full(file).getParent(), full(file));
    return FOLDERS.stream().anyMatch(folder::endsWith) ? folder.resolve("../..").normalize() : root;
  }

  private static List<Path> inRepository(Path root) {
    return FOLDERS.stream().flatMap(folder -> list(root.resolve(folder)).stream()).toList();
  }

  private static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().matches("(?s).*\\.ya?ml") && Files.isRegularFile(file))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw InputException.cannot("read", folder, e);
    }
  }
}
