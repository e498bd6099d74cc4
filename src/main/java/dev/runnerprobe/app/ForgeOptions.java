package dev.runnerprobe.app;

import org.jspecify.annotations.Nullable;

/** The flags that name a repository and its server; null where not given. */
public record ForgeOptions(@Nullable String repo, @Nullable String apiUrl) {
  /** No flag given. */
  public static final ForgeOptions NONE = new ForgeOptions(null, null);
}
