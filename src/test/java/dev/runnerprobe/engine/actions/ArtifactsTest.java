package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ArtifactsTest {
  private static final String UP = "upload-artifact@v4";
  private static final String DOWN = "download-artifact@v4";

  @TempDir Path folder;
  private Rig rig;
  private Rig.Job job;

  @BeforeEach
  void start() throws IOException {
    rig = new Rig(folder);
    job = rig.job().with("a/b/1.log", "a/b/2.txt", "a/c/3.log", "h/.env", "h/.d/4", "h/5");
  }

  private String downloaded(String action, String... with) throws Exception {
    Rig.Job later = rig.job();
    later.uses(action, with);
    return later.files();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v4 | a/b/1.log | 1.log
          v4 | a/b | 1.log 2.txt
          v4 | a/*/3.log | c/3.log
          v4 | a/b/1.log;a/c | b/1.log c/3.log
          v4 | a/b/1.log;missing | a/b/1.log
          v4 | a;!**/*.log | b/2.txt
          v4 | ./**/*.txt;./a/b/2.txt | a/b/2.txt
          v4 | h | 5
          v4 | h/.d/4 | 4
          v4.3.1 | h | .d/4 .env 5
          """)
  void theLayoutStartsAtTheCommonAncestor(String version, String path, String expected)
      throws Exception {
    job.uses("upload-artifact@" + version, "path: " + path.replace(';', '\n'));
    assertThat(downloaded(DOWN, "name: artifact")).isEqualTo(expected);
  }

  @Test
  void hiddenFilesGoWhenAskedLinksAreFollowedAndModesAreLost() throws Exception {
    job.sh("chmod +x h/5; ln -s 5 h/link; ln -s nowhere h/broken");
    job.uses(UP, "path: h", "include-hidden-files: true");
    Rig.Job later = rig.job();
    assertThat(later.uses(DOWN, "name: artifact", "path: in"))
        .containsEntry("download-path", later.workspace + "/in");
    assertThat(later.files()).isEqualTo("in/.d/4 in/.env in/5 in/link");
    assertThat(later.sh("test ! -x in/5; test ! -L in/link; cat in/link")).isEqualTo("h/5");
  }

  @Test
  void noFilesWarnsFailsOrPassesAsAsked() throws Exception {
    job.uses(UP, "path: none", "if-no-files-found: ignore");
    assertThat(job.warnings).isEmpty();
    job.uses(UP, "path: none");
    assertThat(job.warnings).hasSize(1);
    assertThatThrownBy(() -> job.uses(UP, "path: none", "if-no-files-found: error"))
        .hasMessageContaining("No files at none");
    assertThatThrownBy(() -> downloaded(DOWN, "name: artifact")).hasMessageContaining("has none");
  }

  @Test
  void aNameIsTakenOnceUnlessOverwritten() throws Exception {
    String first = job.uses(UP, "path: a/b").get("artifact-id");
    assertThatThrownBy(() -> job.uses(UP, "path: a/c")).hasMessageContaining("overwrite");
    assertThat(downloaded(DOWN, "name: artifact")).isEqualTo("1.log 2.txt");
    String second = job.uses(UP, "path: a/c", "overwrite: true").get("artifact-id");
    assertThat(downloaded(DOWN, "artifact-ids: " + second)).isEqualTo("artifact/3.log");
    assertThatThrownBy(() -> downloaded(DOWN, "artifact-ids: " + first))
        .hasMessageContaining("id " + first);
  }

  @Test
  void versionThreeMergesWarnsAndIsApartFromFour() throws Exception {
    job.uses("upload-artifact@v3", "path: a/b");
    job.uses("upload-artifact@v3", "path: a/c");
    assertThat(downloaded("download-artifact@v3", "name: artifact")).isEqualTo("1.log 2.txt 3.log");
    assertThat(job.warnings).first().asString().contains("no longer runs v3");
    assertThatThrownBy(() -> downloaded(DOWN, "name: artifact"))
        .hasMessageContaining("uploaded with v3");
  }

  @Test
  void severalComeInFoldersOfTheirNamesUnlessMerged() throws Exception {
    job.uses(UP, "name: log-b", "path: a/b/1.log");
    job.uses(UP, "name: log-c", "path: a/c");
    job.uses(UP, "name: other", "path: h");
    assertThat(downloaded(DOWN)).isEqualTo("log-b/1.log log-c/3.log other/5");
    assertThat(downloaded(DOWN, "pattern: log-*", "merge-multiple: true")).isEqualTo("1.log 3.log");
    assertThat(downloaded(DOWN, "pattern: {other,*-c}")).isEqualTo("log-c/3.log other/5");
    assertThat(downloaded(DOWN, "pattern: !log-*")).isEqualTo("other/5");
    assertThat(downloaded("download-artifact@v5", "pattern: !log-*")).isEqualTo("5");
  }

  @Test
  void aFileThatIsNotArchivedNamesItsArtifact() throws Exception {
    job.uses("upload-artifact@v7", "name: unused", "path: a/c", "archive: false");
    assertThat(downloaded("download-artifact@v8", "name: 3.log")).isEqualTo("3.log");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"name: a/b", "name: ..", "name: x:y", "overwrite: yes", "if-no-files-found: fail"})
  void aBadInputIsNamed(String input) {
    assertThatThrownBy(() -> job.uses(UP, "path: a", input))
        .isInstanceOf(ActionFailure.class)
        .hasMessageContaining(input.split(": ")[1]);
  }

  @Test
  void aBadFileNameLeavesNoArtifact() throws Exception {
    assertThatThrownBy(() -> job.with("a/z 10:00.log").uses(UP, "path: a"))
        .hasMessageContaining("10:00");
    assertThat(downloaded(DOWN)).isEmpty();
  }

  @Test
  void anotherRunAndTheWorkingTreeAreOutOfReach() throws Exception {
    job.uses(UP, "path: a");
    assertThatThrownBy(() -> downloaded(DOWN, "run-id: 7", "github-token: t"))
        .hasMessageContaining("run-id 7");
    assertThatThrownBy(() -> downloaded(DOWN, "path: " + rig.tree))
        .hasMessageContaining("working tree");
    assertThat(rig.tree).isEmptyDirectory();
  }
}
