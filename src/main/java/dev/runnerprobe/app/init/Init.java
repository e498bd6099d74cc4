package dev.runnerprobe.app.init;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.app.CheckWorkflow;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ConfiguredTargets;
import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.RepositoryFinder;
import dev.runnerprobe.app.WorkflowFiles;
import dev.runnerprobe.checks.TestCase;
import dev.runnerprobe.config.ProjectFiles;
import dev.runnerprobe.config.RepositoryRoot;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.config.StarterSettings;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.probe.TargetTable;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.shell.Script;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sets a repository up: the probe workflow and a settings file. Safe to run again. */
public final class Init {

  private final Path root;
  private final PrintStream out;

  private Init(Path root, PrintStream out) {
    this.root = root;
    this.out = out;
  }

  /**
   * Installs or upgrades the workflow, and writes settings where there are none.
   *
   * @param dir the repository's root; null for the one around the working folder
   * @param checks the paths of the test cases; empty for the paths used before, or all that are
   *     found
   * @param force replace a workflow that was edited, keeping a copy
   * @throws InputException if the workflow was edited and {@code force} is not set, with nothing
   *     written; or if a file cannot be read or written
   */
  public static void run(
      @Nullable Path dir, List<Path> checks, boolean force, CommandContext context) {
    Path working = context.workingFolder();
    Path root =
        dir == null
            ? RepositoryRoot.of(working)
            : working.resolve(dir).toAbsolutePath().normalize();
    if (!Files.isDirectory(root)) {
      throw new InputException("--dir " + dir + " is not a folder; name the repository's root");
    }
    Init init = new Init(root, context.out());
    ProjectFiles found = ProjectFiles.search(root);
    CommandContext here = init.inRoot(context);
    Declarations declared = Declarations.find(root, found, new WorkflowFiles(here).survey());
    String starter =
        SettingsFile.nameIn(root) == null
            ? StarterSettings.text(found, declared.builds(), declared.runners())
            : null;
    Settings settings = init.settings(starter);
    boolean gitea = init.isOnGitea(here);
    init.installWorkflows(
        new CaseSource(root, checks.stream().map(working::resolve).toList(), found.caseFiles()),
        settings == null ? null : ConfiguredTargets.all(settings),
        force,
        gitea);
    if (starter != null) {
      init.installSettings(starter, found, declared);
    } else {
      init.review(found, declared);
    }
    if (!found.complete()) {
      init.say(
          "    the repository is large, so its deepest folders were not searched for profiles");
    }
    init.sayWhatIsNext(declared.firstLabel(settings), gitea);
  }

  private void installWorkflows(
      CaseSource source, @Nullable List<Target> placed, boolean force, boolean gitea) {
    List<Target> targets = requireNonNullElse(placed, List.of());
    Map<InstalledFile, String> wanted = new LinkedHashMap<>();
    String probe = ProbeWorkflow.text(targets, gitea);
    wanted.put(InstalledFile.workflow(root, ProbeWorkflow.FILE_NAME), probe);
    if (gitea) {
      wanted.put(
          InstalledFile.workflow(root, ProbeWorkflow.POOL_FILE_NAME), ProbeWorkflow.forPool(probe));
    }
    List<String> notes = new ArrayList<>();
    source
        .read(notes::add)
        .ifPresent(
            cases -> {
              String text = CheckWorkflow.text(cases, source.named(), targets, gitea);
              if (source.accepts(text, cases, notes::add)) {
                wanted.put(source.workflow(), text);
                notes.add(
                    "with the test cases "
                        + cases.inOrder().stream().map(TestCase::id).collect(joining(", ")));
              }
            });
    Predicate<InstalledFile> kept =
        file -> placed == null && TargetTable.isIn(requireNonNullElse(file.text(), ""));
    if (!force) {
      wanted.keySet().stream().filter(kept.negate()).forEach(InstalledFile::refuseIfEdited);
    }
    List<String> done = new ArrayList<>();
    wanted.forEach(
        (file, text) ->
            done.add(
                file.name()
                    + " "
                    + (kept.test(file)
                        ? "was left as it is, since it is made from the settings"
                        : file.install(text))));
    say("In " + root + ":");
    done.forEach(line -> say("  " + line));
    notes.forEach(line -> say("    " + line));
  }

  /** Null where the settings cannot be read, which {@link #review} explains. */
  private @Nullable Settings settings(@Nullable String starter) {
    try {
      return starter == null
          ? SettingsFile.load(root, null, null)
          : SettingsFile.parse(root, starter);
    } catch (InputException mistake) {
      return null;
    }
  }

  private CommandContext inRoot(CommandContext outer) {
    return new CommandContext(
        outer.environment(), root, outer.clock(), outer.in(), out, outer.err(), false, false);
  }

  private boolean isOnGitea(CommandContext here) {
    try {
      return new RepositoryFinder(ForgeOptions.NONE, here).find().server().isGitea();
    } catch (InputException unknown) {
      return Files.isDirectory(root.resolve(".gitea"))
          || InstalledFile.workflow(root, ProbeWorkflow.POOL_FILE_NAME).text() != null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NoAnswerException("interrupted", e);
    }
  }

  private void installSettings(String text, ProjectFiles found, Declarations declared) {
    new InstalledFile(root, SettingsFile.NAME).write(text);
    say("  " + SettingsFile.NAME + " was created");
    mention("with", "profiles-from", found.profileFiles());
    mention("with", "runners-from", found.runnerFiles());
    declared.builds().forEach(build -> say("    with the profile " + build.name()));
    declared.runners().forEach(runner -> say("    with the runner " + runner.name()));
    if (!declared.runners().isEmpty()) {
      say("    fleet waits for each of these runners, so remove any that you do not have");
    }
    if (declared.builds().isEmpty() && found.profileFiles().isEmpty()) {
      say("    no GPU build was found, so a built-in list is used until you give profiles");
    }
    declared.notes().forEach(note -> say("    " + note));
  }

  private void review(ProjectFiles found, Declarations declared) {
    String name = requireNonNullElse(SettingsFile.nameIn(root), SettingsFile.NAME);
    say("  " + name + " was left as it is");
    try {
      Settings settings = SettingsFile.load(root, null, null);
      YamlNode keys = Yaml.read(root.resolve(name), name);
      if (keys.get("profiles-from") == null) {
        mention("you could add", "profiles-from", found.profileFiles());
      }
      if (keys.get("runners-from") == null) {
        mention("you could add", "runners-from", found.runnerFiles());
      }
      Declarations lacking = declared.without(settings);
      offer("profiles", StarterSettings.profiles(lacking.builds()));
      offer("runners", StarterSettings.runners(lacking.runners()));
    } catch (InputException mistake) {
      say("    but it has errors: " + mistake.getMessage());
    }
  }

  private void offer(String key, List<String> lines) {
    if (!lines.isEmpty()) {
      say("    you could add, under " + key + ":");
      lines.forEach(line -> say("    " + line));
    }
  }

  private void mention(String lead, String key, List<String> paths) {
    if (!paths.isEmpty()) {
      String others = paths.stream().skip(1).limit(5).collect(joining(", "));
      say(
          "    "
              + lead
              + " "
              + StarterSettings.line(key, paths.get(0))
              + (others.isEmpty() ? "" : " (also found: " + others + ")"));
    }
  }

  private void sayWhatIsNext(@Nullable String label, boolean gitea) {
    say("");
    if (!Files.exists(root.resolve(".git"))) {
      say("This folder has no .git. Workflows count only at a repository's root: see --dir.");
      say("");
    }
    if (Files.isDirectory(root.resolve(".gitea/workflows"))) {
      say(
          "Gitea ignores .github/workflows while .gitea/workflows exists: copy the workflow there.");
      say("");
    }
    say(
        "Commit these files and push them to the default branch. Then"
            + (label == null ? ", with your label:" : ":"));
    if (gitea) {
      say("  export GITEA_TOKEN=...   # make one under Settings > Applications");
    }
    say("  runnerprobe dispatch --runner " + Script.quoted(requireNonNullElse(label, "h100")));
  }

  private void say(String line) {
    out.println(Escape.terminal(line));
  }
}
