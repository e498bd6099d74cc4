package dev.runnerprobe.engine.container;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The containers and the network of one job, until they are removed. Any thread may remove them.
 */
final class CreatedResources {
  private final DockerClient docker;

  /** Each container's id by its name. Until the id is known, the name stands for it. */
  private final Map<String, String> containers = new LinkedHashMap<>();

  private @Nullable String network;
  private boolean closed;

  CreatedResources(DockerClient docker) {
    this.docker = docker;
  }

  synchronized void createNetwork(String name, DockerCall create) throws IOException {
    checkOpen();
    create.askToTheEnd();
    network = name;
  }

  /** Returns its id. */
  synchronized String createContainer(String name, DockerCall create) throws IOException {
    checkOpen();
    String id = create.askToTheEnd().lines().reduce(name, (earlier, last) -> last);
    containers.put(name, id);
    return id;
  }

  /** For a container that {@code run} is about to make. */
  synchronized void expect(String name) throws IOException {
    checkOpen();
    containers.put(name, name);
  }

  /** For one that has removed itself. */
  synchronized void forget(String name) {
    containers.remove(name);
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new InterruptedIOException("the job has ended");
    }
  }

  /** Returns why it may still be there; null where it is gone. */
  synchronized @Nullable String remove(String name) {
    String id = containers.remove(name);
    return id == null ? null : failureOf(docker.call("rm", "--force", id), id);
  }

  /** Nothing can be made afterwards. Returns a message for each that may still be there. */
  synchronized List<String> close() {
    closed = true;
    List<String> failures = new ArrayList<>();
    for (String name : List.copyOf(containers.keySet())) {
      Stream.ofNullable(remove(name)).forEach(failures::add);
    }
    if (network != null) {
      Stream.ofNullable(failureOf(docker.call("network", "rm", network), network))
          .forEach(failures::add);
      network = null;
    }
    return failures;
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
