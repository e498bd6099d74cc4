package dev.runnerprobe.app.action;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Builds the real Dockerfile and starts its image, with no engine and no registry. The stand-in
 * base images are all but empty, and borrow this machine's Java and Maven through read-only mounts.
 * At run time there is no shell, git or gh.
 */
final class Buildah {
  private static final Path JAVA = Path.of(System.getProperty("java.home"));
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder;
  private final List<String> program;
  private final List<String> entry = new ArrayList<>();
  private String container;

  Buildah(Path folder) {
    this.folder = folder;
    this.program =
        List.of(
            Programs.require("buildah").toString(),
            "--root=" + folder.resolve("root"),
            "--runroot=" + folder.resolve("run"),
            "--storage-driver=vfs");
    assumeTrue(System.getProperty("user.name").equals("root"), "buildah's mounts need root here");
  }

  void build(String dockerfile) throws IOException, InterruptedException {
    Path maven = Programs.require("mvn").toRealPath();
    Path home = Path.of(System.getProperty("user.home"), ".m2");
    Path libraries = Path.of(System.getProperty("localRepository", home + "/repository"));
    Path settings = home.resolve("settings.xml");
    Path base = folder.resolve("base");
    FakeMachine.tool(
        base.resolve("stand-in"),
        "mvn",
        "#!/bin/sh\nMAVEN_OPTS='%s' exec '%s' --offline '-Dmaven.repo.local=%s' %s \"$@\"\n"
            .formatted(
                Programs.QUICK_JAVA,
                maven,
                libraries,
                Files.exists(settings) ? "-s '" + settings + "'" : ""));
    FakeMachine.tool(base.resolve("stand-in"), "apt-get", "#!/bin/sh\n");
    Files.createDirectories(base.resolve("tmp"));
    String blank = call(List.of("from", "scratch"));
    call(List.of("add", blank, base.toString(), "/"));
    String path = "PATH=/stand-in:" + JAVA + "/bin:/usr/bin:/bin";
    call(List.of("config", "--env", path, "--env", "JAVA_HOME=" + JAVA, blank));
    call(List.of("commit", "--rm", blank, "localhost/stand-in"));

    List<String> build = new ArrayList<>(List.of("bud", "--pull=never", "--isolation=chroot"));
    build.addAll(forJava());
    Path mavenHome = maven.getParent().getParent();
    build.addAll(
        borrow(
            "/bin",
            "/usr/bin",
            "/usr/share",
            "/etc/alternatives",
            "/etc/maven",
            mavenHome,
            libraries,
            settings));
    build.add("--build-arg=BUILD_IMAGE=localhost/stand-in");
    build.add("--build-arg=RUNTIME_IMAGE=localhost/stand-in");
    build.addAll(List.of("--file=" + dockerfile, "--tag=localhost/action", "."));
    call(build);

    JsonNode config =
        JSON.readTree(call(List.of("inspect", "--type=image", "localhost/action")))
            .at("/OCIv1/config");
    config.path("Entrypoint").forEach(word -> entry.add(word.asText()));
    config.path("Cmd").forEach(word -> entry.add(word.asText()));
    // Under chroot, buildah does not search PATH as Docker does.
    entry.set(0, JAVA.resolve("bin").resolve(entry.get(0)).toString());
    container = call(List.of("from", "--pull=never", "localhost/action"));
  }

  /** Starts the image's own entry point, with a runner's mounts, folder and variables. */
  Process start(Step step, Path log) throws IOException {
    List<String> run = new ArrayList<>(program);
    run.addAll(List.of("run", "--isolation=chroot", "--workingdir=/github/workspace"));
    run.addAll(forJava());
    run.add("--volume=" + step.workspace + ":/github/workspace");
    run.add("--volume=" + step.commands + ":/github/file_commands");
    run.add("--env=HOME=/github/home");
    step.environment.forEach(
        (name, value) ->
            run.add(
                "--env="
                    + name
                    + "="
                    + value.replace(step.commands.toString(), "/github/file_commands")));
    run.addAll(List.of(container, "--"));
    run.addAll(entry);
    return new ProcessBuilder(run).redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** The JDK, the system's libraries, and wherever the JDK's links lead. */
  private static List<String> forJava() throws IOException {
    List<Object> paths = new ArrayList<>(List.of("/lib", "/lib64", "/usr/lib", "/usr/lib64", JAVA));
    try (Stream<Path> files = Files.walk(JAVA)) {
      for (Path link : files.filter(Files::isSymbolicLink).filter(Files::exists).toList()) {
        Path target = link.toRealPath();
        if (target.startsWith("/etc")) {
          paths.add(Path.of("/").resolve(target.subpath(0, 2)));
        }
      }
    }
    // A JDK from conda-forge keeps the libraries that it needs one folder up.
    paths.add(JAVA.endsWith("lib/jvm") ? JAVA.getParent() : JAVA);
    return borrow(paths.toArray());
  }

  private static List<String> borrow(Object... paths) {
    return Stream.of(paths)
        .map(Object::toString)
        .distinct()
        .filter(path -> Files.exists(Path.of(path)))
        .map(path -> "--volume=" + path + ":" + path + ":ro")
        .toList();
  }

  private String call(List<String> arguments) throws IOException, InterruptedException {
    List<String> command = Stream.concat(program.stream(), arguments.stream()).toList();
    Subprocess.Result result =
        new Subprocess(command, Path.of("").toAbsolutePath(), System.getenv())
            .run("", Duration.ofMinutes(10));
    assertThat(result.succeeded()).as("%s%n%s%s", command, result.out(), result.err()).isTrue();
    return result.out().strip();
  }
}
