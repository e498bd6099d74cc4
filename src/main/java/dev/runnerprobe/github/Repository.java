package dev.runnerprobe.github;

import java.util.Arrays;
import okhttp3.HttpUrl;

/** A repository on a server. */
public record Repository(Server server, String owner, String name) {
  /** The address of a route under this repository; each part is one path segment. */
  HttpUrl url(Object... parts) {
    HttpUrl.Builder url = server.url("repos", owner, name).newBuilder();
    Arrays.stream(parts).forEach(part -> url.addPathSegment(part.toString()));
    return url.build();
  }

  @Override
  public String toString() {
    return owner + "/" + name;
  }
}
