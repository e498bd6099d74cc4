package dev.runnerprobe.github;

import dev.runnerprobe.text.InputException;

/**
 * A secret, which never shows in {@link #toString}.
 *
 * @param source where it came from, for messages
 */
public record Token(String value, String source) implements Authentication {
  public Token {
    if (!value.matches("[!-~]+")) {
      throw new InputException("the token in " + source + " has characters that no token has");
    }
  }

  @Override
  public String header(Client client, Purpose purpose) {
    return "Bearer " + value;
  }

  @Override
  public String hideIn(String text) {
    // A dummy token such as "x" would mask ordinary words.
    return value.length() < 6 ? text : text.replace(value, "***");
  }

  @Override
  public String toString() {
    return "the token from " + source;
  }
}
