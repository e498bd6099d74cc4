package dev.runnerprobe.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.config.ProjectFiles;
import dev.runnerprobe.config.RepositoryRoot;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.config.StarterSettings;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.probe.TargetTable;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets a repository up: the probe workflow and a settings file. Safe to run again. */
public final class Init {
  private static final String WORKFLOW = ".github/workflows/" + ProbeWorkflow.FILE_NAME;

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
   * @param force replace a workflow that was edited, keeping a copy
   * @throws InputException if the workflow was edited and {@code force} is not set, with nothing
   *     written; or if a file cannot be read or written
   */
  public static void run(@Nullable Path dir, boolean force, Surroundings surroundings) {
    Path working = surroundings.workingFolder();
    Path root =
        dir == null
            ? RepositoryRoot.of(working)
            : working.resolve(dir).toAbsolutePath().normalize();
    if (!Files.isDirectory(root)) {
      throw new InputException("--dir " + dir + " is not a folder; name the repository's root");
    }
    Init init = new Init(root, surroundings.out());
    String workflow = init.installWorkflow(init.wantedWorkflow(surroundings), force);
    init.say("In " + root + ":");
    init.say("  " + WORKFLOW + " " + workflow);
    init.installSettings(ProjectFiles.search(root));
    init.sayWhatIsNext();
  }

  /** Null where the settings cannot be read, which {@link #review} explains. */
  private @Nullable String wantedWorkflow(Surroundings surroundings) {
    List<Target> targets;
    try {
      targets = Targets.all(SettingsFile.load(root, null, null));
    } catch (InputException mistake) {
      return null;
    }
    boolean several = targets.stream().anyMatch(target -> target.labels().size() > 1);
    return ProbeWorkflow.text(targets, several && isOnGitea(surroundings));
  }

  private boolean isOnGitea(Surroundings outer) {
    Surroundings here =
        new Surroundings(
            outer.environment(), root, outer.clock(), outer.in(), out, outer.err(), false, false);
    try {
      return new RepositoryFinder(new ForgeOptions(null, null), here).find().server().isGitea();
    } catch (InputException unknown) {
      return Files.isDirectory(root.resolve(".gitea"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NoAnswerException("interrupted", e);
    }
  }

  /** Returns what was done, as the rest of a sentence. */
  private String installWorkflow(@Nullable String wanted, boolean force) {
    String current = requireNonNullElse(wanted, ProbeWorkflow.text());
    if (!Files.exists(root.resolve(WORKFLOW))) {
      write(WORKFLOW, current);
      return "was created";
    }
    String installed = Decoding.read(root.resolve(WORKFLOW), WORKFLOW, 4);
    if (installed.replace("\r\n", "\n").equals(current)) {
      return "is up to date";
    }
    if (wanted == null && TargetTable.isIn(installed)) {
      return "was left as it is, since it is made from the settings";
    }
    if (ProbeWorkflow.isUnedited(installed)) {
      write(WORKFLOW, current);
      return "was upgraded";
    }
    if (!force) {
      throw new InputException(
          WORKFLOW
              + " was edited, or was not written by init, so nothing was changed."
              + " Add --force to replace it; a copy of yours is kept beside it");
    }
    String copy = keepCopy();
    write(WORKFLOW, current);
    return "was replaced; yours is now " + copy;
  }

  /** The copy's name does not end in .yml, so it is no second workflow. */
  private String keepCopy() {
    String copy = WORKFLOW + ".orig";
    for (int number = 2; Files.exists(root.resolve(copy), LinkOption.NOFOLLOW_LINKS); number++) {
      copy = WORKFLOW + ".orig" + number;
    }
    try {
      Files.copy(root.resolve(WORKFLOW), root.resolve(copy));
      return copy;
    } catch (IOException e) {
      throw InputException.cannot("write", copy, e);
    }
  }

  private void installSettings(ProjectFiles found) {
    String existing = SettingsFile.nameIn(root);
    if (existing == null) {
      write(SettingsFile.NAME, StarterSettings.text(found));
      say("  " + SettingsFile.NAME + " was created");
      mention("with", "profiles-from", found.profileFiles());
      mention("with", "runners-from", found.runnerFiles());
    } else {
      say("  " + existing + " was left as it is");
      review(existing, found);
    }
    if (!found.complete()) {
      say("    the repository is large, so its deepest folders were not searched for profiles");
    }
  }

  private void review(String name, ProjectFiles found) {
    try {
      SettingsFile.load(root, null, null);
      YamlNode settings = Yaml.read(root.resolve(name), name);
      if (settings.get("profiles-from") == null) {
        mention("you could add", "profiles-from", found.profileFiles());
      }
      if (settings.get("runners-from") == null) {
        mention("you could add", "runners-from", found.runnerFiles());
      }
    } catch (InputException mistake) {
      say("    but it needs mending: " + mistake.getMessage());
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

  private void sayWhatIsNext() {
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
    say("Next, commit these files and push them to the default branch. Then, with your own label:");
    say("  runnerprobe dispatch --runner h100");
  }

  private void write(String name, String text) {
    Path file = root.resolve(name);
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(file, text);
    } catch (java.nio.file.FileAlreadyExistsException e) {
      throw new InputException("cannot write " + name + ": " + e.getFile() + " is not a folder", e);
    } catch (IOException e) {
      throw InputException.cannot("write", name, e);
    }
  }

  private void say(String line) {
    out.println(Escape.terminal(line));
  }
}
