package dev.runnerprobe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Gitea;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both ways to install, each up to a dispatch on a real Gitea. */
class InstallIT {
  @TempDir static Path folder;
  @AutoClose static Gitea gitea;

  @BeforeAll
  static void startForge() throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    gitea = Gitea.start(Files.createDirectory(folder.resolve("forge")));
    gitea.addRunner("gpu-01", FakeMachine.h100(), "h100");
  }

  /** Runs a script that must succeed, with $PROJECT for this checkout. */
  private static String shell(Path place, String script, String... arguments) throws Exception {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().removeIf(name -> name.matches("GIT_.*|GITHUB_.*|XDG_.*"));
    environment.putAll(
        Map.of(
            "PROJECT",
            Path.of("").toAbsolutePath().toString(),
            "GITHUB_API_URL",
            gitea.apiUrl(),
            "GH_TOKEN",
            gitea.token()));
    environment.merge("MAVEN_OPTS", Programs.QUICK_JAVA, (own, quick) -> own + " " + quick);
    List<String> command =
        Stream.concat(Stream.of("bash", "-euc", script, "bash"), Stream.of(arguments)).toList();
    Subprocess.Result result =
        new Subprocess(command, place, Offline.with(environment)).run("", Duration.ofMinutes(10));
    assertThat(result.exitCode()).as("%s%s", result.out(), result.err()).isZero();
    return result.out();
  }

  private static void dispatchesWith(Path launcher, String repository) throws Exception {
    Path clone = gitea.createRepository(repository);
    shell(clone, "\"$1\" init", launcher.toString());
    gitea.push(clone);
    assertThat(shell(clone, "\"$1\" dispatch --runner h100", launcher.toString()))
        .contains("gpu-01", "Use nvidia-cuda130");
  }

  private static Path unpack(String name) throws Exception {
    Path home = Files.createDirectory(folder.resolve(name));
    // The plain archive, which needs Java, and not the bundle beside it.
    shell(
        home,
        "GLOBIGNORE='*-linux-*.tar.gz'; from=$PWD; cd \"$PROJECT/target\";"
            + " tar -xzf runnerprobe-*.tar.gz -C \"$from\" --strip-components 1");
    return home;
  }

  @Test
  void theArchiveWorksThroughALinkFromAPathWithSpaces() throws Exception {
    Path home = unpack("my tools");
    dispatchesWith(
        Files.createSymbolicLink(folder.resolve("runnerprobe"), home.resolve("bin/runnerprobe")),
        "archive");
    assertThat(home.resolve("lib/runnerprobe.jsa")).isNotEmptyFile();
    assertThat(home.resolve("bin/runnerprobe.cmd")).content().contains("\r\n");
    assertThat(
            Stream.of(
                "man/man1/runnerprobe-dispatch.1",
                "bash-completion/completions/runnerprobe",
                "zsh/site-functions/_runnerprobe"))
        .allMatch(file -> Files.exists(home.resolve("share").resolve(file)));
  }

  @Test
  void aReadOnlyOneStartsTwiceAtOnceAndKeepsItsClassesInTheCache() throws Exception {
    Path home = unpack("read only");
    Path user = Files.createDirectory(folder.resolve("user"));
    String answers =
        shell(
            user,
            """
            chmod -R a-w "$1"; trap 'chmod -R u+w "$1"' EXIT
            chmod 777 .; cp "$PROJECT/src/test/resources/transcripts/h200-pass.txt" log; chmod a+r log
            as=(env -u XDG_CACHE_HOME HOME="$PWD")
            [ "$(id -u)" != 0 ] || as=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${as[@]}")
            "${as[@]}" "$1/bin/runnerprobe" analyze log & first=$!
            "${as[@]}" "$1/bin/runnerprobe" analyze log
            wait $first
            JDK_JAVA_OPTIONS=-Xshare:on "${as[@]}" "$1/bin/runnerprobe" analyze log
            """,
            home.toString());
    assertThat(answers.lines().filter(line -> line.contains("Use nvidia-cuda130"))).hasSize(3);
    assertThat(home.resolve("lib").toFile().list()).containsExactly("runnerprobe.jar");
    assertThat(user.resolve(".cache/runnerprobe").toFile().listFiles())
        .hasSize(2)
        .allMatch(file -> file.length() > 0);
  }

  @Test
  void aCloneBuildsItself() throws Exception {
    shell(
        folder,
        """
        git init -q --bare origin.git
        here=(git --git-dir="$PWD/origin.git" -C "$PROJECT" --work-tree=. -c user.name=ci -c user.email=ci@example.invalid)
        "${here[@]}" add --all
        "${here[@]}" commit -qm 'The working tree'
        git clone -q "file://$PWD/origin.git" 'a clone'
        """);
    dispatchesWith(folder.resolve("a clone/bin/runnerprobe"), "cloned");
  }
}
