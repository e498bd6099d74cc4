package dev.runnerprobe.engine;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.testing.FakeMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Records what a workflow did, in a way that owes nothing to the engine that runs it: each job's
 * last step saves the {@code steps} and {@code needs} contexts, and the program {@code note} saves
 * its arguments. Files are used, since act can lose the end of a step's log.
 */
final class Witness {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern STEPS = Pattern.compile("(?m)^ {4}steps:\n(?: {6}.*\n)+");
  private static final String LAST_STEP =
      """
      - if: always()
        shell: sh
        working-directory: .
        env: {STEPS: '${{ toJSON(steps) }}', NEEDS: '${{ toJSON(needs) }}'}
        run: |
          printf '{"job":"%s","steps":%s,"needs":%s}' '${{ github.job }}' "$STEPS" "$NEEDS" > "$(mktemp "$SEEN/job.XXXXXX")"
      """
          .indent(6);

  private final Path folder;

  Witness(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("seen"));
    FakeMachine.tool(
        Files.createDirectories(folder.resolve("bin")),
        "note",
        "#!/bin/sh\nprintf '%s\\n' \"$*\" >> \"$SEEN/notes\"\n");
  }

  /** Adds the last step to each job. A job's {@code steps} is a block, indented by four. */
  static String watched(String workflow) {
    return STEPS.matcher(workflow).replaceAll("$0" + Matcher.quoteReplacement(LAST_STEP));
  }

  Map<String, String> environment() {
    return Map.of(
        "PATH",
        folder.resolve("bin") + ":" + System.getenv("PATH"),
        "HOME",
        folder.toString(),
        "SEEN",
        folder.resolve("seen").toString(),
        "ACT_DISABLE_VERSION_CHECK",
        "1");
  }

  /** One line for each fact, in no order. */
  List<String> facts() throws IOException {
    List<String> facts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("seen"))) {
      for (Path file : files.toList()) {
        if (file.endsWith("notes")) {
          Files.readAllLines(file).forEach(line -> facts.add("note " + line));
        } else {
          contexts(JSON.readTree(file.toFile()), facts);
        }
      }
    }
    return facts;
  }

  private static void contexts(JsonNode seen, List<String> facts) {
    for (String context : List.of("steps", "needs")) {
      for (Map.Entry<String, JsonNode> each : seen.path(context).properties()) {
        // act numbers the steps that have no id.
        if (each.getKey().matches("\\d+|__.*")) {
          continue;
        }
        String name = "in %s, %s.%s".formatted(seen.get("job").asText(), context, each.getKey());
        JsonNode entry = each.getValue();
        facts.add(
            name
                + " is "
                + Stream.of("result", "outcome", "conclusion")
                    .filter(entry::has)
                    .map(key -> entry.get(key).asText())
                    .distinct()
                    .collect(joining(", then ")));
        // An expression reads an empty output as it reads none.
        entry
            .path("outputs")
            .propertyStream()
            .filter(output -> !output.getValue().asText().isEmpty())
            .forEach(
                output -> facts.add(name + " has " + output.getKey() + "=" + output.getValue()));
      }
    }
  }
}
