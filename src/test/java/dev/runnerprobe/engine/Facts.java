package dev.runnerprobe.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.runner.DockerStandIn;
import dev.runnerprobe.testing.runner.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a job did, as lines that read alike whether GitHub's runner or the engine ran it. */
final class Facts {
  /** The runner puts the time before each line of a log, and the engine the job's name. */
  private static final Pattern PRINTED = Pattern.compile("(?m)^\\S+ fact: (.*)$");

  private final List<String> lines = new ArrayList<>();

  private Facts() {}

  static List<String> of(JobResult job, List<DockerStandIn.Call> calls) {
    Facts facts = new Facts();
    facts.addJob(job.conclusion(), job.outputs(), job.summary());
    job.steps().forEach(step -> facts.addStep(step.name(), step.conclusion()));
    job.steps().forEach(step -> step.annotations().forEach(facts::addAnnotation));
    facts.addPrinted(job.log());
    calls.forEach(facts::addCall);
    return facts.lines;
  }

  /** Takes one of the report's {@code jobs}. */
  static List<String> of(JsonNode job, String log, List<DockerStandIn.Call> calls) {
    Facts facts = new Facts();
    JsonNode local = job.get("local");
    Map<String, String> outputs = new TreeMap<>();
    local.get("outputs").forEachEntry((name, value) -> outputs.put(name, value.asText()));
    facts.addJob(job.get("conclusion").asText(), outputs, local.get("summary").asText(""));
    for (JsonNode step : local.get("steps")) {
      facts.addStep(step.get("name").asText(), step.get("conclusion").asText());
    }
    for (JsonNode each : local.get("annotations")) {
      facts.addAnnotation(
          new JobResult.Annotation(
              each.get("level").asText(),
              each.get("title").asText(""),
              each.get("message").asText(),
              each.get("file").asText(""),
              each.get("line").asInt()));
    }
    facts.addPrinted(log);
    calls.forEach(facts::addCall);
    return facts.lines;
  }

  private void addJob(String conclusion, Map<String, String> outputs, String summary) {
    lines.add("job " + conclusion);
    new TreeMap<>(outputs).forEach((name, value) -> lines.add("output " + name + "=" + value));
    summary.lines().filter(line -> !line.isEmpty()).forEach(line -> lines.add("summary " + line));
  }

  private void addStep(String name, String conclusion) {
    lines.add("step " + name + ": " + conclusion);
  }

  private void addAnnotation(JobResult.Annotation each) {
    boolean placed = !each.file().isEmpty() && !each.file().equals(".github");
    lines.add(
        (each.level().equals("failure") ? "error" : each.level())
            + (placed ? " at " + each.file() + ":" + each.line() : "")
            + (each.title().isEmpty() ? "" : " " + each.title())
            + ": "
            + each.message().replace("\n", "\\n"));
  }

  private void addPrinted(String log) {
    Matcher printed = PRINTED.matcher(log);
    while (printed.find()) {
      lines.add(printed.group(1));
    }
  }

  /** Each {@code -e NAME} follows on a line of its own, sorted, since their order means nothing. */
  private void addCall(DockerStandIn.Call call) {
    StringBuilder line = new StringBuilder("docker");
    TreeSet<String> passed = new TreeSet<>();
    List<String> words = call.arguments();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.equals("-e") && words.get(i + 1).matches("[^=/]+")) {
        passed.add(words.get(0) + " passes " + words.get(++i));
      } else {
        line.append(' ').append(word.isEmpty() || word.contains(" ") ? "'" + word + "'" : word);
      }
    }
    lines.add(line + (call.input().isEmpty() ? "" : " <<< " + call.input()));
    lines.addAll(passed);
  }
}
