package dev.runnerprobe.workflow;

import java.util.List;

/** Lists of keys, written short. */
final class Keys {
  private Keys() {}

  static List<String> of(String words) {
    return List.of(words.split(" "));
  }
}
