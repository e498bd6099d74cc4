package dev.runnerprobe.github;

/** Who requests are sent as. Its {@code toString} names it for messages, and shows no secret. */
public sealed interface Authentication permits Token, GitHubApp {
  /** The {@code Authorization} header for a request that this client is about to send. */
  String header(Client client, Purpose purpose) throws InterruptedException;

  /** The text with this secret masked. */
  String hideIn(String text);
}
