package dev.runnerprobe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.cli.Cli;
import dev.runnerprobe.github.Sleeper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One run of the command line, in this process. */
public record Run(int exitCode, String out, String err) {
  public static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-12-25T10:00:00Z"), ZoneOffset.UTC);

  public static Run in(Path folder, String... arguments) {
    return in(folder, Map.of(), "", false, arguments);
  }

  public static Run in(
      Path folder,
      Map<String, String> environment,
      String input,
      boolean terminal,
      String... arguments) {
    return run(CLOCK, folder, environment, input, terminal, arguments);
  }

  public static Run at(
      Clock clock, Path folder, Map<String, String> environment, String... arguments) {
    return run(clock, folder, environment, "", false, arguments);
  }

  static Run run(
      Clock clock,
      Path folder,
      Map<String, String> environment,
      String input,
      boolean terminal,
      String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    CommandContext context =
        new CommandContext(
            Offline.with(environment),
            folder,
            clock,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            terminal,
            false);
    return new Run(
        Cli.run(
            clock instanceof Sleeper sleeper ? context.withSleeper(sleeper) : context, arguments),
        out.toString(UTF_8),
        err.toString(UTF_8));
  }

  /** The commands, to look at and not to run. */
  public static CommandLine commands() {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
    return Cli.commands(
        new CommandContext(
            Map.of(),
            Path.of("."),
            CLOCK,
            InputStream.nullInputStream(),
            nowhere,
            nowhere,
            false,
            false));
  }

  /** Analyzes the text as standard input, and holds the JSON to its schema. */
  public static Run analyze(Path folder, Object text, String... flags) {
    String[] arguments =
        Stream.concat(Stream.of("analyze", "-", "--format", "json"), Stream.of(flags))
            .toArray(String[]::new);
    return in(folder, Map.of(), text.toString(), false, arguments);
  }

  /** The report, which must match the published schema. */
  public JsonNode json() {
    assertThat(out).as(err).isNotEmpty();
    return ReportSchema.check(out);
  }

  public JsonNode node() {
    return json().at("/nodes/0");
  }

  public String recommended() {
    return node().get("recommended").textValue();
  }

  public JsonNode profile(String name) {
    return only("profiles", "name", name);
  }

  public String fit(String name) {
    return profile(name).get("fit").asText();
  }

  public String reason(String name) {
    return profile(name).get("reason").asText();
  }

  public JsonNode finding(String id) {
    return only("findings", "id", id);
  }

  /** Each as {@code severity id}. */
  public List<String> findings() {
    return node()
        .get("findings")
        .valueStream()
        .map(each -> each.get("severity").asText() + " " + each.get("id").asText())
        .toList();
  }

  /** The findings that are not mere information. */
  public List<String> problems() {
    return findings().stream().filter(finding -> !finding.startsWith("info")).toList();
  }

  public List<String> health(String status) {
    return node().at("/health/" + status).valueStream().map(JsonNode::asText).toList();
  }

  private JsonNode only(String list, String key, String value) {
    List<JsonNode> found =
        node()
            .get(list)
            .valueStream()
            .filter(each -> each.get(key).asText().equals(value))
            .toList();
    assertThat(found).as("%s in %s", value, node().get(list)).hasSize(1);
    return found.get(0);
  }

  public List<String> findingIds() {
    return node().get("findings").findValuesAsText("id");
  }
}
