package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.workflow.Uses;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CheckoutTest {
  private static final String CHECKOUT = "checkout@v4";

  @TempDir Path folder;
  private Rig rig;
  private Rig.Job job;

  @BeforeEach
  void repository() throws Exception {
    Programs.require("git");
    rig = new Rig(folder);
    job = rig.job();
    user(
        """
        git init -q; mkdir src; echo one > src/a; echo '*.o' > .gitignore; git add .; git commit -qm one
        git tag -am v1 v1; git branch old
        echo two > src/a; touch gone; git add .; git commit -qm two
        """);
  }

  private String user(String script) throws Exception {
    return rig.sh(rig.tree, script);
  }

  private String refusal(String... with) throws Exception {
    return rig.actions.find(new Uses("Actions/Checkout@main")).refusal(Rig.inputs(with), rig.env);
  }

  @Test
  void copiesUncommittedWorkWithModesAndLinksButNothingIgnored() throws Exception {
    user(
        "echo three > src/a; rm gone; touch x.o kept.o run; git add -f kept.o; chmod +x run; ln -s nowhere link");
    Map<String, String> outputs = job.uses(CHECKOUT);
    assertThat(job.files()).isEqualTo(".gitignore kept.o link run src/a");
    assertThat(job.sh("cat src/a; test -x run; test ! -x src/a; readlink link"))
        .isEqualTo("three\nnowhere");
    assertThat(outputs)
        .isEqualTo(Map.of("ref", "refs/heads/main", "commit", user("git rev-parse HEAD")));
  }

  @Test
  void gitWorksThereAndSeesNoChangeByTheJob() throws Exception {
    user("echo three > src/a; touch new; rm gone");
    job.uses(CHECKOUT);
    assertThat(
            job.sh(
                "git diff --exit-code; git clean -n; git log --format=%s; git tag; git branch --show-current; git ls-files; git remote get-url origin"))
        .isEqualTo("two\nmain\n.gitignore\nnew\nsrc/a\nhttps://github.com/acme/kernels");
  }

  @Test
  void aPushFromTheJobFails() throws Exception {
    job.uses(CHECKOUT);
    assertThat(job.sh("! GIT_ALLOW_PROTOCOL=file git push origin main 2>&1"))
        .contains("does-not-push");
  }

  @Test
  void depthZeroBringsHistoryTagsAndBranches() throws Exception {
    job.uses(CHECKOUT, "fetch-depth: 0");
    assertThat(job.sh("git describe --abbrev=0; git log --format=%s origin/old..HEAD"))
        .isEqualTo("v1\ntwo");
  }

  @Test
  void theUsersFilesAndRepositoryAreNeverWritten() throws Exception {
    user("echo three > src/a; git gc -q; find . -exec touch -t 202001010000 {} +");
    rig.env.put("GIT_INDEX_FILE", rig.tree + "/.git/index");
    rig.env.put("GIT_DIR", rig.tree + "/.git");
    job.uses(CHECKOUT, "fetch-depth: 0");
    rig.env.keySet().removeAll(Set.of("GIT_DIR", "GIT_INDEX_FILE"));
    job.sh("echo four > src/a; git commit -qam four; git gc -q");
    assertThat(user("find . -mtime -30; cat src/a")).isEqualTo("three");
  }

  @Test
  void oddNamesArriveWhateverTheLocale() throws Exception {
    user(
        "touch 'a b' $'t\\tab' $'new\\nline' 'q\"\\' $'caf\\303\\251' ./-x '%41'; git add 'a b' caf*");
    job.uses(CHECKOUT);
    assertThat(job.sh("diff -r -x .git . '" + rig.tree + "'; git ls-files | wc -l").strip())
        .isEqualTo("10");
  }

  @Test
  void aFolderThatBecameALinkIsNotWrittenThrough() throws Exception {
    user("mv src real; ln -s \"$PWD/real\" src");
    job.uses(CHECKOUT);
    assertThat(job.files()).isEqualTo(".gitignore gone real/a src");
    assertThatThrownBy(() -> job.uses(CHECKOUT, "path: src"))
        .hasMessageContaining("not under the workspace");
    assertThat(user("cat real/a")).isEqualTo("two");
  }

  @Test
  void aPathKeepsTheRestOfTheWorkspaceAndStaysInIt() throws Exception {
    job.with("before", "in/stale").uses(CHECKOUT, "path: in");
    assertThat(job.files()).isEqualTo("before in/.gitignore in/gone in/src/a");
    assertThatThrownBy(() -> job.uses(CHECKOUT, "path: ../out")).hasMessageContaining("not under");
  }

  @Test
  void aSecondCheckoutCleansUnlessToldNotTo() throws Exception {
    job.uses(CHECKOUT);
    job.with("x.o", "src/a").uses(CHECKOUT, "clean: false");
    assertThat(job.sh("ls x.o; cat src/a")).isEqualTo("x.o\ntwo");
    job.uses(CHECKOUT);
    assertThat(job.files()).doesNotContain("x.o");
  }

  @Test
  void anotherRefIsAsCommittedAndTheRunsOwnIsTheWorkingTree() throws Exception {
    user("echo three > src/a");
    for (String ref : List.of("old", "refs/heads/old", "v1", user("git rev-parse old"))) {
      job.uses(CHECKOUT, "ref: " + ref);
      assertThat(job.sh("cat src/a; git status -s; git log --format=%s"))
          .as(ref)
          .isEqualTo("one\none");
    }
    for (String ref : List.of("main", "refs/heads/main", user("git rev-parse HEAD"))) {
      job.uses(CHECKOUT, "ref: " + ref);
      assertThat(job.sh("cat src/a")).as(ref).isEqualTo("three");
    }
  }

  @Test
  void whatIsNotAtHandIsRefusedBeforeTheRunAndInIt() throws Exception {
    assertThat(refusal("repository: ACME/kernels", "ref: old")).isNull();
    assertThat(refusal("repository: other")).contains("OWNER/NAME");
    assertThat(refusal("ref: old", "submodules: true")).contains("switch to 'old'");
    assertThatThrownBy(() -> job.uses(CHECKOUT, "repository: acme/other"))
        .hasMessageContaining("acme/other");
    user("git clone -q --bare . ../forge/acme/kernels");
    assertThatThrownBy(() -> job.uses(CHECKOUT, "ref: main~1"))
        .hasMessageContaining("no tag or branch \"main~1\"");
  }

  @Test
  void anotherRepositoryComesFromTheForgeWithTheHistoryThatIsAskedFor() throws Exception {
    user("git branch v1 main; git clone -q --bare . ../forge/acme/other; echo uncommitted > src/a");
    Map<String, String> outputs = job.uses(CHECKOUT, "repository: acme/other", "path: o");
    assertThat(
            job.sh(
                "cd o; cat src/a; git status -s; git log --format=%s; git branch --show-current"))
        .isEqualTo("two\ntwo\nmain");
    assertThat(outputs)
        .containsEntry("commit", user("git rev-parse main"))
        .containsEntry("ref", "refs/heads/main");
    job.uses(CHECKOUT, "repository: acme/other", "ref: v1", "fetch-depth: 0");
    assertThat(job.sh("git log --format=%s; git tag; git rev-parse origin/old"))
        .isEqualTo("two\none\nv1\n" + user("git rev-parse old"));
    job.uses(CHECKOUT, "repository: acme/other", "ref: " + user("git rev-parse old"));
    assertThat(job.sh("cat src/a")).isEqualTo("one");
  }

  @Test
  void aRefThatTheUserLacksComesFromTheForge() throws Exception {
    user("git clone -q --bare . ../forge/acme/kernels; git branch -qD old");
    job.uses(CHECKOUT, "ref: old");
    assertThat(job.sh("cat src/a; git branch --show-current")).isEqualTo("one\nold");
  }

  @Test
  void anotherRepositoryHasItsSubmodules() throws Exception {
    user(
        """
        git init -q ../forge/acme/lib; (cd ../forge/acme/lib; touch lib.c; git add .; git commit -qm x)
        git init -q ../forge/acme/other; cd ../forge/acme/other; git submodule -q add ../lib; git commit -qm x
        """);
    job.uses(CHECKOUT, "repository: acme/other", "submodules: true");
    assertThat(job.files()).contains("lib/lib.c");
  }

  @Test
  void submodulesComeOnlyAsDeepAsAsked() throws Exception {
    user(
        """
        for name in inner outer; do git init -q ../$name; (cd ../$name; touch $name.c; git add .; git commit -qm x); done
        (cd ../outer; git submodule -q add ../inner; git commit -qm x)
        git submodule -q add ../outer lib; git commit -qm lib; git submodule -q update --init --recursive
        touch lib/new.c
        """);
    job.uses(CHECKOUT);
    assertThat(job.sh("ls -A lib; git status -s")).isEmpty();
    job.uses(CHECKOUT, "submodules: true");
    assertThat(job.files()).contains("lib/outer.c", "lib/new.c").doesNotContain("inner.c");
    job.uses(CHECKOUT, "submodules: recursive");
    assertThat(job.files()).contains("lib/inner/inner.c");
    assertThat(job.sh("git submodule status")).startsWith(" " + user("git -C lib rev-parse HEAD"));
    user("git submodule -q deinit -f lib");
    assertThatThrownBy(() -> job.uses(CHECKOUT, "submodules: true"))
        .hasMessageContaining("git submodule update");
  }

  @Test
  void sparseIsAsTheStepAsksAndNotAsTheUsersTreeIs() throws Exception {
    user("mkdir docs; touch docs/d; git add .; git commit -qm docs; git sparse-checkout set docs");
    job.uses(CHECKOUT, "sparse-checkout: src");
    assertThat(job.files()).isEqualTo(".gitignore gone src/a");
    job.uses(CHECKOUT, "sparse-checkout: docs/d", "sparse-checkout-cone-mode: false");
    assertThat(job.files()).isEqualTo("docs/d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git worktree add -q ../other old",
        "git clone -q --depth 1 \"file://$PWD\" ../other",
        "git init -q ../other; cp -R src ../other"
      })
  void aLinkedShallowOrNewRepositoryWorks(String setUp) throws Exception {
    user(setUp);
    rig.newRun(rig.root.resolve("other"));
    job.uses(CHECKOUT, "fetch-depth: 0");
    assertThat(job.sh("git fsck >&2; git ls-files src")).isEqualTo("src/a");
  }

  @Test
  void aFolderThatIsNoRepositoryIsCopiedWhole() throws Exception {
    user("rm -rf .git; touch x.o");
    job.uses(CHECKOUT, "ref: main");
    assertThat(job.files()).isEqualTo(".gitignore gone src/a x.o");
    assertThat(refusal("ref: old")).contains("not a git repository");
  }
}
