package dev.runnerprobe.engine.actions;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The version after the {@code @} of {@code uses}. A commit or a branch counts as the newest. */
record ActionVersion(int major, int minor) {
  private static final Pattern TAG = Pattern.compile("v(\\d{1,3})(?:\\.(\\d{1,3})(?:\\.\\d+)?)?");
  private static final int NEWEST = Integer.MAX_VALUE;

  static ActionVersion of(String ref) {
    Matcher tag = TAG.matcher(ref);
    if (!tag.matches()) {
      return new ActionVersion(NEWEST, NEWEST);
    }
    int minor = tag.group(2) == null ? NEWEST : Integer.parseInt(tag.group(2));
    return new ActionVersion(Integer.parseInt(tag.group(1)), minor);
  }

  boolean known() {
    return major != NEWEST;
  }

  /** What passes here with a release that github.com has shut down would fail there. */
  void warnIfBefore(int oldest, ActionCall call) {
    if (major < oldest) {
      call.warn()
          .accept(
              "github.com no longer runs v%d of this action: use v%d or later there"
                  .formatted(major, oldest));
    }
  }
}
