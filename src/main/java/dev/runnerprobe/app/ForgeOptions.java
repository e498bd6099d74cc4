package dev.runnerprobe.app;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The flags that name a repository, its server and the GitHub App to sign in as; null where not
 * given.
 */
public record ForgeOptions(
    @Nullable String repo, @Nullable String apiUrl, @Nullable String appId, @Nullable Path appKey) {
  /** No flag given. */
  public static final ForgeOptions NONE = new ForgeOptions(null, null, null, null);
}
