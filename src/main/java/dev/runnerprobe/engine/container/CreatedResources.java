package dev.runnerprobe.engine.container;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The containers and the network of one job, until they are removed. The job's thread makes and
 * removes them; another may {@link #abandon} them meanwhile. Docker is never called under the lock.
 */
final class CreatedResources {
  /** A container that is being made is waited for, and a network is in use until they are gone. */
  private static final String REMOVE_LATER =
      """
      docker=$0 network=$1 unfinished=$2
      shift 2
      retry() { n=0; until "$docker" "$@" || [ $((n += 1)) -ge 120 ]; do sleep 1; done; }
      {
        [ -z "$unfinished" ] || retry inspect "$unfinished"
        for id; do "$docker" rm --force "$id"; done
        [ -z "$network" ] || retry network rm "$network"
      } >/dev/null 2>&1 &
      """;

  private final DockerClient docker;

  /** Each container's id by its name. Until the id is known, the name stands for it. */
  private final Map<String, String> containers = new LinkedHashMap<>();

  private String network = "";
  private String unfinished = "";
  private boolean abandoned;

  CreatedResources(DockerClient docker) {
    this.docker = docker;
  }

  void createNetwork(String name, DockerCall create) throws IOException {
    synchronized (this) {
      checkOpen();
      network = name;
    }
    try {
      create.askToTheEnd();
    } catch (IOException e) {
      takeNetwork();
      throw e;
    }
  }

  /** Returns its id. */
  String createContainer(String name, DockerCall create) throws IOException {
    synchronized (this) {
      expect(name);
      unfinished = name;
    }
    String id = null;
    try {
      id = create.askToTheEnd().lines().reduce(name, (earlier, last) -> last);
      return id;
    } finally {
      settle(name, id);
    }
  }

  /** The id is null for a container that could not be made. */
  private synchronized void settle(String name, @Nullable String id) {
    unfinished = "";
    containers.computeIfPresent(name, (key, standIn) -> id);
  }

  /** For a container that {@code run} is about to make. */
  synchronized void expect(String name) throws IOException {
    checkOpen();
    containers.put(name, name);
  }

  /** For one that has removed itself. Returns its id; null for one that is not ours to remove. */
  synchronized @Nullable String forget(String name) {
    return containers.remove(name);
  }

  private void checkOpen() throws IOException {
    if (abandoned) {
      throw new InterruptedIOException("the run has ended");
    }
  }

  private synchronized List<String> names() {
    return List.copyOf(containers.keySet());
  }

  private synchronized String takeNetwork() {
    String taken = network;
    network = "";
    return taken;
  }

  /** Returns why it may still be there; null where it is gone. */
  @Nullable String remove(String name) {
    String id = forget(name);
    return id == null ? null : failureOf(docker.call("rm", "--force", id), id);
  }

  /** Returns a message for each that may still be there. */
  List<String> removeAll() {
    List<String> failures = new ArrayList<>();
    for (String name : names()) {
      Stream.ofNullable(remove(name)).forEach(failures::add);
    }
    String name = takeNetwork();
    if (!name.isEmpty()) {
      Stream.ofNullable(failureOf(docker.call("network", "rm", name), name)).forEach(failures::add);
    }
    return failures;
  }

  /**
   * Leaves what is still there to a process that outlives this one, since a busy daemon takes
   * longer than an interrupted run has. Nothing can be made afterwards. Returns whether there was
   * any.
   */
  boolean abandon() throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("/bin/sh", "-c", REMOVE_LATER, docker.program()));
    synchronized (this) {
      abandoned = true;
      if (network.isEmpty() && containers.isEmpty()) {
        return false;
      }
      command.addAll(List.of(takeNetwork(), unfinished));
      command.addAll(containers.values());
      containers.clear();
    }
    // The client's own folder goes with the run.
    new Subprocess(command, Path.of("/"), docker.environment())
        .inOwnSession()
        .run("", DockerClient.LIMIT);
    return true;
  }

  private static @Nullable String failureOf(DockerCall removal, String what) {
    try {
      removal.askToTheEnd();
      return null;
    } catch (IOException e) {
      String said = String.valueOf(e.getMessage());
      return said.matches("(?is).*no (?:such )?container.*")
          ? null
          : what + " was not removed: " + said;
    }
  }
}
