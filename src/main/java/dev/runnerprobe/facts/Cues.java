package dev.runnerprobe.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for many literal words in one pass, so that a line of no interest costs little. */
final class Cues {
  private static final int SLOTS = 1 << 15;

  private record Cue(String word, long group, @Nullable Cue next) {}

  /** By a hash of a cue's first three characters. */
  private final @Nullable Cue[] slots = new Cue[SLOTS];

  /** Takes up to 64 groups of words. */
  Cues(List<List<String>> groups) {
    for (int group = 0; group < groups.size(); group++) {
      for (String word : groups.get(group)) {
        int slot = roll(roll(word.charAt(0), word.charAt(1)), word.charAt(2));
        slots[slot] = new Cue(word, 1L << group, slots[slot]);
      }
    }
  }

  /** One bit for each group that has a word in the text. */
  long in(String text) {
    long found = 0;
    int slot = 0;
    for (int i = 0; i < text.length(); i++) {
      slot = roll(slot, text.charAt(i));
      for (Cue cue = slots[slot]; cue != null; cue = cue.next()) {
        if (text.startsWith(cue.word(), i - 2)) {
          found |= cue.group();
        }
      }
    }
    return found;
  }

  /** After three steps a character has left the hash. */
  private static int roll(int hash, char next) {
    return (hash << 5 ^ next) & (SLOTS - 1);
  }
}
