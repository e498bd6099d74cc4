package dev.runnerprobe.parse.draft;

import dev.runnerprobe.log.Line;

/**
 * Reads one tool's format and reports each {@link MachineDraft} to the consumer that it was made
 * with.
 *
 * <p>It is not called until a line holds one of the keywords that {@link Parsers} lists for it.
 * Lines come cleaned, never blank, and with their spaces collapsed. A secret may appear as {@code
 * ***} inside any value, and a line may be one part of a wrapped one or several joined. What a
 * parser keeps must be bounded, since logs are not.
 */
public interface Parser {
  /** Returns whether it wants the next line too, whatever that holds. */
  boolean read(Line line);

  /** The text has ended: report what is still held, and be ready for another text. */
  default void finish() {}
}
