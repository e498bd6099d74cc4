package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Follows one kind of object for a whole run, through one request. Where that ends, is cut or is
 * too old (410), it lists the objects and watches from there, so no change is missed.
 */
final class Watch implements AutoCloseable {
  private static final Duration LEAST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final Api api;
  private final String resource;
  private final String labels;
  private final Consumer<JsonNode> listener;
  private final Map<String, JsonNode> present = new HashMap<>();
  private final Thread thread;
  private volatile @Nullable KubeException broken;

  /** The listener is called from another thread. A deleted object has {@code gone: true}. */
  Watch(Api api, String resource, String labels, Consumer<JsonNode> listener)
      throws KubeException, InterruptedException {
    this.api = api;
    this.resource = resource;
    this.labels = labels;
    this.listener = listener;
    // The labels are new, so any version will do. Asked for the newest, a server on an older etcd
    // waits three seconds and ends the watch.
    BufferedReader first = api.watch(resource, labels, "0");
    thread =
        BasicThreadFactory.builder()
            .namingPattern("kube-watch")
            .daemon(true)
            .build()
            .newThread(() -> follow(first));
    thread.start();
  }

  /** Why no events arrive; null while the watch works. */
  @Nullable KubeException broken() {
    return broken;
  }

  private void follow(BufferedReader first) {
    Duration pause = LEAST_PAUSE;
    read(first);
    try {
      while (true) {
        Thread.sleep(pause.toMillis());
        try {
          BufferedReader events = api.watch(resource, labels, catchUp());
          broken = null;
          if (read(events)) {
            pause = LEAST_PAUSE;
          }
        } catch (KubeException e) {
          broken = e;
        }
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      }
    } catch (InterruptedException | IllegalStateException closed) {
      // The run is over.
    }
  }

  /** Returns whether any change came. */
  private boolean read(BufferedReader events) {
    boolean changed = false;
    try (events) {
      for (String line = events.readLine(); line != null; line = events.readLine()) {
        JsonNode event = KubeJson.parse(line);
        String type = event.path("type").asText();
        if (!type.matches("ADDED|MODIFIED|DELETED")) {
          break;
        }
        changed = true;
        notifyListener(event.path("object"), type.equals("DELETED"));
      }
    } catch (IOException cut) {
      // The caller lists and watches again.
    }
    return changed;
  }

  private String catchUp() throws KubeException, InterruptedException {
    Api.Listing listing = api.list(resource, "labelSelector", labels);
    Map<String, JsonNode> gone = new HashMap<>(present);
    for (JsonNode object : listing.items()) {
      gone.remove(KubeJson.name(object));
      notifyListener(object, false);
    }
    gone.values().forEach(object -> notifyListener(object, true));
    return listing.version();
  }

  /** Leaves out the spec, which holds the whole script. */
  private void notifyListener(JsonNode object, boolean gone) {
    ObjectNode slim = KubeJson.object().put("gone", gone);
    slim.set("status", object.get("status"));
    ObjectNode metadata = slim.putObject("metadata");
    for (String key : List.of("name", "labels", "deletionTimestamp")) {
      metadata.set(key, object.path("metadata").get(key));
    }
    if (gone) {
      present.remove(KubeJson.name(slim));
    } else {
      present.put(KubeJson.name(slim), slim);
    }
    listener.accept(slim);
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
