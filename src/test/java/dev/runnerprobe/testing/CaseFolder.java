package dev.runnerprobe.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A repository with test cases, and stand-in tools first on its PATH. */
public record CaseFolder(Path root) {
  /** A case whose steps are these commands. */
  public static String yaml(String id, String more, String... commands) {
    return "id: %s\nname: Case %1$s\nsuite: runtime\n%s\nsteps:\n%s"
        .formatted(
            id, more, Stream.of(commands).map(command -> step(command, "")).collect(joining()));
  }

  public static String step(String command, String more) {
    return "  - name: a step\n    command: |\n" + command.indent(6) + more.indent(4);
  }

  public Path write(String name, String text) throws IOException {
    Path file = root.resolve("cases").resolve(name);
    Files.createDirectories(file.getParent());
    Files.createDirectories(root.resolve(".git"));
    return Files.writeString(file, text);
  }

  public Path tools() {
    return root.resolve("tools");
  }

  public Map<String, String> environment() {
    Programs.require("bash");
    return Map.of(
        "PATH",
        tools() + ":" + System.getenv("PATH"),
        "RUNNERPROBE_ROOT",
        root.toString(),
        "FROM_OUTSIDE",
        "outer value");
  }

  public Run check(String... flags) {
    return Run.in(
        root,
        environment(),
        "",
        false,
        Stream.concat(Stream.of("check", "cases"), Stream.of(flags)).toArray(String[]::new));
  }

  /** Runs one case that is made of these steps, and returns its entry. */
  public JsonNode only(String... steps) throws IOException {
    write("a.yml", yaml("A", "") + String.join("", steps));
    return check("--format", "json").node().at("/checks/0");
  }

  /** Each as {@code id status}. */
  public static List<String> statuses(JsonNode node) {
    return node.get("checks")
        .valueStream()
        .map(check -> check.get("id").asText() + " " + check.get("status").asText())
        .toList();
  }

  public static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** A process that has ended may wait for an init that never reaps it. */
  public static boolean isRunning(String pid) throws IOException {
    try {
      return !Files.readString(Path.of("/proc", pid.strip(), "stat")).contains(") Z ");
    } catch (java.nio.file.NoSuchFileException gone) {
      return false;
    }
  }
}
