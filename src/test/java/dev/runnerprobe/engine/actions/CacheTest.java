package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CacheTest {
  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void start() throws IOException {
    rig = new Rig(folder);
  }

  private void save(String key) throws Exception {
    rig.job().with("out/" + key).uses("cache/save@v4", "path: out", "key: " + key);
  }

  private String matched(String key, String restoreKeys) throws Exception {
    return rig.job()
        .uses("cache/restore@v4", "path: out", "key: " + key, "restore-keys: " + restoreKeys)
        .get("cache-matched-key");
  }

  @Test
  void missesAndThenHitsInALaterRunWithModesLinksAndTimes() throws Exception {
    Rig.Job first = rig.job();
    assertThat(first.uses("cache@v4", "path: out", "key: k")).isEmpty();
    first
        .with("out/ro/f")
        .sh(
            "chmod 755 out/ro/f; touch -t 202001010000 out/ro/f; ln -s ro/f out/l; mkdir out/e; chmod 555 out/ro");
    first.end();
    rig.newRun(rig.tree);
    Rig.Job second = rig.job();
    second.uses("cache@v4", "path: out", "key: k");
    assertThat(second.uses("cache@v4", "path: out", "key: k"))
        .isEqualTo(Map.of("cache-hit", "true"));
    assertThat(
            second.sh("test -x out/l; test -d out/e; readlink out/l; find out -type f -mtime +30"))
        .isEqualTo("ro/f\nout/ro/f");
    assertThat(second.warnings).isEmpty();
  }

  @Test
  void keysAreTriedInTurnExactFirstAndThenNewest() throws Exception {
    for (String key : List.of("a", "a-2", "a-1", "b-1")) {
      save(key);
    }
    assertThat(matched("a", "b-")).isEqualTo("a");
    assertThat(matched("a-", "b-")).isEqualTo("a-1");
    assertThat(matched("c", "d\n  a-2\nb-")).isEqualTo("a-2");
    assertThat(matched("c", "d")).isNull();
  }

  @Test
  void aPartialHitIsFalseAndIsSavedUnderTheKey() throws Exception {
    save("a-1");
    Rig.Job job = rig.job();
    assertThat(job.uses("cache@v4", "path: out", "key: a-2", "restore-keys: a-"))
        .containsEntry("cache-hit", "false");
    job.end();
    assertThat(matched("a-2", "")).isEqualTo("a-2");
  }

  @Test
  void otherPathsAndOtherRepositoriesMiss() throws Exception {
    save("k");
    assertThat(rig.job().uses("cache@v4", "path: out/", "key: k")).isEmpty();
    rig.newRun(rig.root.resolve("other"));
    assertThat(matched("k", "")).isNull();
  }

  @Test
  void lookupOnlyRestoresNothingAndAMissCanFail() throws Exception {
    save("k");
    Rig.Job job = rig.job();
    assertThat(job.uses("cache@v4", "path: out", "key: k", "lookup-only: true"))
        .containsEntry("cache-hit", "true");
    assertThat(job.files()).isEmpty();
    assertThatThrownBy(
            () -> job.uses("cache@v4", "path: out", "key: x", "fail-on-cache-miss: true"))
        .hasMessageContaining("fail-on-cache-miss");
  }

  @Test
  void homeAbsoluteAndEachJobsOwnFoldersAreRestoredToTheirPlaces() throws Exception {
    Function<Rig.Job, String> path =
        job -> "path: ~/h\n%s/abs\n%s/w\n%s/t".formatted(rig.root, job.workspace, job.temp);
    Rig.Job first = rig.job().with("../home/h/1", "../abs/2", "w/3");
    Files.writeString(first.temp.resolve("t"), "4");
    first.uses("cache/save@v4", path.apply(first), "key: k");
    first.sh("rm -r ~/h ../abs");
    Rig.Job second = rig.job();
    second.uses("cache@v4", path.apply(second), "key: k");
    assertThat(second.sh("cat ~/h/1 ../abs/2 w/3 " + second.temp + "/t"))
        .isEqualTo("../home/h/1../abs/2w/34");
  }

  @Test
  void aRestoreKeepsACopyOfTheUsersFilesThatItChanges() throws Exception {
    rig.job()
        .with("../home/h/same", "../home/h/edited")
        .uses("cache/save@v4", "path: ~/h", "key: k");
    Rig.Job job = rig.job();
    job.sh("echo mine > ~/h/edited");
    job.uses("cache@v4", "path: ~/h", "key: k");
    assertThat(job.sh("cat ~/h/edited")).isEqualTo("../home/h/edited");
    assertThat(job.warnings).singleElement().asString().contains("replaced 1 of your own files");
    assertThat(
            job.sh(
                "find "
                    + job.warnings.get(0).replaceFirst(".* are in ", "")
                    + " -type f -exec cat {} +"))
        .isEqualTo("mine");
  }

  @Test
  void aCacheOfTheFolderThatHoldsTheStoreLeavesTheStoreOut() throws Exception {
    save("other");
    Rig.Job job = rig.job().with("../home/.cache/pip/x");
    job.uses("cache/save@v4", "path: ~/.cache", "key: k");
    job.sh("rm -r ~/.cache/pip");
    job.uses("cache@v4", "path: ~/.cache", "key: k");
    assertThat(job.sh("ls ~/.cache/pip; find ~/.cache -name other | wc -l")).matches("x\n *1");
  }

  @Test
  void anExclusionWorksOnlyAtTheDepthOfWhatItExcludesFrom() throws Exception {
    for (String path : List.of("path: out/*\n!out/b", "path: out\n!out/b")) {
      rig.job().with("out/a", "out/b").uses("cache/save@v4", path, "key: k");
      Rig.Job job = rig.job();
      job.uses("cache@v4", path, "key: k");
      assertThat(job.files()).isEqualTo(path.contains("*") ? "out/a" : "out/a out/b");
    }
  }

  @Test
  void ofRunsThatSaveOneKeyAtOnceOneWinsWholeAndForGood() throws Exception {
    List<Callable<List<String>>> saves = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      rig.newRun(rig.tree);
      Rig.Job job = rig.job();
      job.sh("mkdir out; for n in {1..50}; do echo " + i + " > out/$n; done");
      saves.add(
          () -> {
            job.uses("cache/save@v4", "path: out", "key: k");
            return job.warnings;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(saves.size());
    for (Future<List<String>> warnings : pool.invokeAll(saves)) {
      assertThat(warnings.get()).isEmpty();
    }
    pool.shutdown();
    save("k");
    Rig.Job job = rig.job();
    job.uses("cache@v4", "path: out", "key: k");
    assertThat(job.sh("cat out/* | uniq -c")).matches(" *50 \\d");
    assertThat(Trees.children(BuiltInActions.cacheHome(rig.env))).hasSize(1);
  }

  @Test
  void jobsCanRestoreToTheirSharedHomeWhileOthersUseIt() throws Exception {
    Rig.Job first = rig.job();
    first.sh("mkdir ~/sdk; for n in {1..100}; do echo $n > ~/sdk/$n; done; chmod 555 ~/sdk");
    first.uses("cache/save@v4", "path: ~/sdk", "key: k");
    Callable<List<String>> restoreAndUse =
        () -> {
          Rig.Job job = rig.job();
          job.uses("cache/restore@v4", "path: ~/sdk", "key: k");
          for (int i = 0; i < 2000; i++) {
            assertThat(rig.home.resolve("sdk/" + (i % 100 + 1))).isNotEmptyFile();
          }
          return job.warnings;
        };
    ExecutorService pool = Executors.newFixedThreadPool(8);
    for (Future<List<String>> warnings : pool.invokeAll(Collections.nCopies(16, restoreAndUse))) {
      assertThat(warnings.get()).isEmpty();
    }
    pool.shutdown();
  }

  @Test
  void theEntryUnusedLongestGoesWhenTheStoreIsFull() throws Exception {
    CacheStore store = new CacheStore(folder.resolve("store"), "r", 25);
    Path file = Files.writeString(folder.resolve("f"), "ten bytes.");
    Map<Path, Path> paths = Map.of(file, Path.of("ROOT/f"));
    for (String key : List.of("a", "b")) {
      store.save("v", key, paths);
      store
          .find("v", List.of(key))
          .orElseThrow()
          .folder()
          .toFile()
          .setLastModified(key.charAt(0) * 1000L);
    }
    store.markUsed(store.find("v", List.of("a")).orElseThrow());
    store.save("v", "c", paths);
    assertThat(store.find("v", List.of("b", "a")).orElseThrow().key()).isEqualTo("a");
    Files.writeString(file, "x".repeat(26));
    assertThatThrownBy(() -> store.save("v", "d", paths)).hasMessageContaining("limit");
    assertThat(Trees.children(store.folder())).hasSize(2);
  }

  @Test
  void aDamagedEntryIsAMissAndIsSavedAnew() throws Exception {
    save("k");
    rig.sh(rig.home, "for f in .cache/*/*/*/entry.properties; do echo junk > $f; done");
    assertThat(matched("k", "")).isNull();
    save("k");
    assertThat(matched("k", "")).isEqualTo("k");
  }

  @Test
  void aBadKeyFailsAndNothingToSaveOnlyWarns() throws Exception {
    Rig.Job job = rig.job();
    assertThatThrownBy(() -> job.uses("cache@v4", "path: out", "key: a,b"))
        .hasMessageContaining("comma");
    assertThatThrownBy(() -> job.uses("cache@v4", "path: out")).hasMessageContaining("'key'");
    job.uses("cache/save@v4", "path: out", "key: k");
    assertThat(job.warnings).containsExactly("The cache was not saved: nothing is at out");
  }

  @Test
  void nothingIsRestoredIntoTheWorkingTree() throws Exception {
    Rig.Job job = rig.job().with("../tree/f");
    job.uses("cache/save@v4", "path: " + rig.tree + "/f", "key: k");
    Files.writeString(rig.tree.resolve("f"), "edited");
    assertThat(job.uses("cache@v4", "path: " + rig.tree + "/f", "key: k")).isEmpty();
    assertThat(rig.tree.resolve("f")).hasContent("edited");
    assertThat(job.warnings).singleElement().asString().contains("working tree");
  }
}
