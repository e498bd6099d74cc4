package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Pulls and health waits, against a client that only answers. */
@Timeout(60)
class RunServicesTest {
  private Path tools;
  private Repo repo;

  @BeforeEach
  void leaveNoRealClientOnThePath(@TempDir Path folder) throws IOException {
    tools = folder.resolve("tools");
    Programs.lend(tools, "bash", "git", "mkfifo", "sh");
    repo = new Repo(folder);
    repo.environment.put("PATH", tools.toString());
    repo.environment.put("DOCKER_HOST", "unix://" + folder.resolve("none.sock"));
  }

  private void client(String name, String answers) throws IOException {
    FakeMachine.tool(
        tools,
        name,
        """
        #!/bin/bash
        echo "$*" >>"$OUT/calls"
        case $* in
          create* | ps*) echo c0ffee ;;
          %s
        esac
        """
            .formatted(answers));
  }

  private Run services(String services) throws IOException {
    return repo.jobs(
        "j:\n  services:\n" + services.indent(4) + "  steps: [run: 'true']",
        "--fetch",
        "--actions-url",
        "file://" + repo.out);
  }

  @Test
  void podmanTakesAShortNameFromDockerHub() throws IOException {
    client("podman", "");

    Run run =
        services(
            """
            a: postgres:16
            b: ghcr.io/acme/db
            c: {image: acme/private, credentials: {username: robot, password: word}}
            """);

    assertThat(conclusions(run)).as(run.err()).containsExactly("j=success");
    assertThat(Files.readAllLines(repo.out.resolve("calls")))
        .filteredOn(call -> call.matches("(pull|login) .*"))
        .map(call -> call.replaceFirst(" --authfile \\S+", ""))
        .containsExactly(
            "pull docker.io/postgres:16",
            "pull ghcr.io/acme/db",
            "login docker.io -u robot --password-stdin",
            "pull docker.io/acme/private");
  }

  @Test
  void aLoginThatFailsLeavesTheCopyOnThisMachine() throws IOException {
    client("docker", "*login*) echo no route >&2; exit 1 ;;");

    Run run = services("db: {image: acme/private, credentials: {username: robot, password: word}}");

    assertThat(conclusions(run)).as(run.err()).containsExactly("j=success");
    assertThat(run.err())
        .contains("docker login failed: no route", "so the copy on this machine is used");
  }

  @Test
  void onPodmanAServiceHasTheTimeThatItsCheckAllows() throws IOException {
    client(
        "podman",
        """
        *json*) echo '{"Interval": 30000000000, "Retries": 1}' ;;
        healthcheck*) [[ -e $OUT/health ]] && now=healthy || now=unhealthy; echo $now >"$OUT/health" ;;
        inspect*) [[ -e $OUT/health ]] && echo "$(<"$OUT/health")" || echo starting ;;
        """);

    Run run = services("db: localhost/db");

    assertThat(conclusions(run)).as(run.err()).containsExactly("j=success");
  }

  @Test
  void onPodmanAServiceThatHasStoppedEndsTheWait() throws IOException {
    client(
        "podman",
        """
        *json*) echo '{"Interval": 100000000, "Timeout": 100000000, "Retries": 2}' ;;
        healthcheck*) exit 125 ;;
        inspect*) echo starting ;;
        """);

    Run run = services("db: localhost/db");

    assertThat(conclusions(run)).containsExactly("j=failure");
    assertThat(run.err()).contains("Not healthy: db");
  }
}
