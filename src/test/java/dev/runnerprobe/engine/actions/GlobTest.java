package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  @TempDir Path folder;
  private Rig.Job job;

  @BeforeEach
  void files() throws IOException {
    job =
        new Rig(folder)
            .job()
            .with("B.txt", "a.txt", "a/.h/x.log", "a/b/c.log", "a/d.log", "x[1]", "{p,q}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *.txt | B.txt a.txt
          ./?.txt | B.txt a.txt
          [a-c].txt | a.txt
          [!a].txt | B.txt
          [z-a].txt |
          **/*.log | a/.h/x.log a/b/c.log a/d.log
          a/**/d.log | a/d.log
          a/**.log | a/d.log
          a | a/.h/x.log a/b/c.log a/d.log
          a//b/ | a/b/c.log
          a;!a/b;!**/.h | a/d.log
          a;!a/*;a/b/c.log | a/b/c.log
          !a/b;a/b | a/b/c.log
          !!a.txt | a.txt
          a.txt;# B.txt; ;B.txt | a.txt B.txt
          x[[]1] | x[1]
          x\\[1] | x[1]
          {p,q} | {p,q}
          missing/** |
          """)
  void matchesAsGitHubsActionsDo(String lines, String expected) throws IOException {
    Glob glob = new Glob(lines.replace(';', '\n'), job.workspace, folder, Glob.Option.DESCENDANTS);
    assertThat(
            glob.find().stream()
                .filter(Files::isRegularFile)
                .map(path -> job.workspace.relativize(path).toString()))
        .containsExactly(expected == null ? new String[0] : expected.split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"../a", "a/./b", "a/../b", "!"})
  void refusesWhatGitHubRefuses(String pattern) {
    assertThatThrownBy(() -> HashFiles.of(job.workspace, List.of(pattern)))
        .hasMessageContaining(pattern);
  }

  @Test
  void theDigestIsThatOfTheFilesDigestsInTheOrderOfTheSearch() throws Exception {
    Programs.require("sha256sum");
    String expected =
        job.sh(
            "printf \"$(sha256sum B.txt a/b/c.log a.txt | cut -c-64 | tr -d '\\n' | sed 's/../\\\\x&/g')\""
                + " | sha256sum | cut -c-64");
    assertThat(HashFiles.of(job.workspace, List.of("**/*.txt", "a/b"))).isEqualTo(expected);
  }

  @Test
  void filesOutsideTheWorkspaceAndFoldersGiveNoDigest() throws Exception {
    job.sh("mkdir empty; echo x > ../outside");
    assertThat(
            HashFiles.of(job.workspace, List.of("empty", job.workspace.getParent() + "/outside")))
        .isEmpty();
  }

  @Test
  void linkedFoldersCountOnlyWhenAskedAndACycleEnds() throws Exception {
    job.sh("mkdir l; ln -s ../a/b l/b; ln -s . l/self");
    assertThat(HashFiles.of(job.workspace, List.of("l"))).isEmpty();
    assertThat(HashFiles.of(job.workspace, List.of("--follow-symbolic-links", "l")))
        .isEqualTo(HashFiles.of(job.workspace, List.of("a/b")));
    assertThatThrownBy(() -> HashFiles.of(job.workspace, List.of("--deep", "l")))
        .hasMessageContaining("--deep");
  }
}
