package dev.runnerprobe.app.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.text.InputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitTest {
  private static final String WORKFLOW = ".github/workflows/runnerprobe.yml";
  private static final String PROFILES = "backends:\n  gpu: {deps: [torch==2.8.0+cu128]}\n";
  private static final String RUNNERS = "[{\"backend\": \"gpu\", \"runner_label\": \"h100\"}]";

  @TempDir Path root;

  @BeforeEach
  void makeRepository() throws IOException {
    Files.createDirectories(root.resolve(".git"));
    Files.createDirectories(root.resolve("src"));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  private String init(Path dir, boolean force) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes, true, UTF_8);
    Init.run(
        dir,
        List.of(),
        force,
        new CommandContext(
            Offline.with(Map.of()),
            root.resolve("src"),
            Clock.systemUTC(),
            InputStream.nullInputStream(),
            out,
            out,
            false,
            false));
    return bytes.toString(UTF_8);
  }

  @Test
  void namesWhatItFoundAndGiteasTokenInLinesThatFitATerminal() throws IOException {
    Files.createDirectories(root.resolve(".gitea"));
    write(
        ".github/workflows/nightly-tests-of-every-kernel.yml",
        """
        on: push
        jobs:
          test:
            runs-on: nvidia-h100-1
            steps:
              - run: pip install torch --index-url https://download.pytorch.org/whl/cu128
        """);
    String out = init(null, false);
    assertThat(out)
        .contains("the profile cu128", "the runner nvidia-h100-1", "remove any", "GITEA_TOKEN");
    assertThat(out.lines().skip(1)).allMatch(line -> line.length() <= 80);
  }

  @Test
  void installsAtTheRootFromASubfolderAndSaysWhatIsNext() {
    assertThat(init(null, false))
        .contains(WORKFLOW + " was created", "dispatch --runner")
        .doesNotContain("no .git", "GITEA_TOKEN");
    assertThat(root.resolve(WORKFLOW)).hasContent(ProbeWorkflow.text());
    assertThat(SettingsFile.load(root, null, null).profiles()).isEmpty();
    assertThat(init(null, false)).contains("is up to date", "was left as it is");
  }

  @Test
  void theCommentedExamplesAreValidSettings() throws IOException {
    init(null, false);
    write(
        SettingsFile.NAME,
        Files.readString(root.resolve(SettingsFile.NAME)).replaceAll("(?m)^# (\\w+:$|  )", "$1"));
    Settings settings = SettingsFile.load(root, null, null);
    assertThat(settings.profiles()).hasSize(1);
    assertThat(settings.expectation("h100").count()).isEqualTo(8);
    assertThat(settings.rules().changed()).hasSize(1);
  }

  @Test
  void namesTheProjectsOwnFilesByTheirContent() throws IOException {
    write("src/a #\"b\": $1/stacks.yml", PROFILES);
    write("tests/backends.yaml", PROFILES);
    write(".github/machines.json", RUNNERS);
    write("backends.yaml", "backends:\n  web: {host: localhost}\n");
    write("broken.yaml", "backends: [");
    write("third_party/backends.yaml", PROFILES);
    write("module/.git", "");
    write("module/backends.yaml", PROFILES);
    Files.createSymbolicLink(root.resolve("loop"), root);
    assertThat(init(null, false)).contains("(also found: tests/backends.yaml)");
    Settings settings = SettingsFile.load(root, null, null);
    assertThat(settings.profilesSource()).isEqualTo("src/a #\"b\": $1/stacks.yml");
    assertThat(settings.expectation("h100").profile()).isEqualTo("gpu");
  }

  @Test
  void findsARealProjectsFiles() throws IOException {
    write("src/pkg/backends.yaml", Files.readString(Shared.file("samples/backends.yaml")));
    write(".github/backends.json", Files.readString(Shared.file("samples/backends.json")));
    init(null, false);
    assertThat(root.resolve(SettingsFile.NAME))
        .content()
        .contains(
            "\nprofiles-from: src/pkg/backends.yaml\n", "\nrunners-from: .github/backends.json\n");
  }

  @Test
  void upgradesAnEarlierReleasesWorkflowWhateverItsLineEnds() throws Exception {
    String old = "# runnerprobe-checksum: @checksum@\nname: old\n";
    String sum =
        HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(old.getBytes(UTF_8)));
    write(WORKFLOW, old.replace("@checksum@", sum).replace("\n", "\r\n"));
    assertThat(init(null, false)).contains("was upgraded");
    assertThat(root.resolve(WORKFLOW)).hasContent(ProbeWorkflow.text());
  }

  @Test
  void anEditedWorkflowIsReplacedOnlyByForceAndEveryCopyIsKept() throws IOException {
    String edited = ProbeWorkflow.text() + "# ours\n";
    write(WORKFLOW, edited);
    assertThatThrownBy(() -> init(null, false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--force");
    assertThat(root.resolve(WORKFLOW)).hasContent(edited);

    assertThat(init(null, true)).contains(WORKFLOW + ".orig");
    write(WORKFLOW, "again");
    init(null, true);
    assertThat(root.resolve(WORKFLOW + ".orig")).hasContent(edited);
    assertThat(root.resolve(WORKFLOW + ".orig2")).hasContent("again");
    assertThat(root.resolve(WORKFLOW)).hasContent(ProbeWorkflow.text());
  }

  @Test
  void existingSettingsGetAdviceAndAreNeverRewritten() throws IOException {
    write("backends.yaml", PROFILES);
    write(SettingsFile.NAME, "workflow: mine.yml");
    assertThat(init(null, true)).contains("you could add profiles-from: backends.yaml");
    assertThat(root.resolve(SettingsFile.NAME)).hasContent("workflow: mine.yml");
    write(SettingsFile.NAME, "workflw: mine.yml");
    assertThat(init(null, false)).contains("it has errors", "did you mean");
  }

  @Test
  void warnsWhereTheForgeWouldNotSeeTheWorkflow() throws IOException {
    write("src/.gitea/workflows/ci.yml", "");
    assertThat(init(Path.of("."), false)).contains("no .git", "Gitea ignores");
    assertThat(root.resolve("src").resolve(WORKFLOW)).exists();
  }

  @Test
  void aFolderThatCannotHoldTheFilesIsNamed() throws IOException {
    assertThatThrownBy(() -> init(Path.of("gone"), false))
        .hasMessageContaining("--dir gone is not a folder");
    write(".github/workflows", "a file");
    assertThatThrownBy(() -> init(null, false))
        .hasMessageContainingAll("cannot write", "is not a folder");
  }
}
