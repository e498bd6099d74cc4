package dev.runnerprobe.testing.runner;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job of a workflow file, as the message that GitHub's service sends to a runner. The service
 * also expands matrices and orders jobs; here the caller gives {@code matrix} and {@code needs}.
 */
public final class JobRequest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, String> RUN_INPUTS =
      Map.of("run", "script", "shell", "shell", "working-directory", "workingDirectory");

  private final String fileName;
  private final YamlNode workflow;
  private final String id;
  private final YamlNode job;
  private final ObjectNode contexts = JSON.createObjectNode();
  private final Map<String, String> secrets = new HashMap<>();

  /** A {@code workflow_dispatch} run, in which each input has its default. */
  public JobRequest(Path file, String id) {
    this.fileName = ".github/workflows/" + file.getFileName();
    this.workflow = Yaml.read(file, fileName);
    this.id = id;
    this.job = requireNonNull(at(workflow, "jobs", id), () -> file + " has no job " + id);
    Stream.of("inputs", "needs", "strategy", "vars").forEach(contexts::putObject);
    contexts.putNull("matrix");
    contexts
        .putObject("github")
        .put("repository", FakeForge.REPOSITORY)
        .put("repository_owner", FakeForge.REPOSITORY.split("/")[0])
        .put("ref", "refs/heads/" + FakeForge.DEFAULT_BRANCH)
        .put("sha", "1".repeat(40))
        .put("workflow", text(workflow, "name", fileName))
        .put("run_id", "1")
        .put("run_attempt", "1")
        .put("event_name", "workflow_dispatch")
        .putObject("event");
    secrets.put("system.github.token", FakeForge.TOKEN);
    YamlNode inputs = at(workflow, "on", "workflow_dispatch", "inputs");
    if (inputs != null) {
      inputs.asEntries("inputs").forEach(this::addDefault);
    }
  }

  /** Adds values to a context such as {@code inputs}, {@code matrix} or {@code github}. */
  public JobRequest with(String context, Map<String, ?> values) {
    ObjectNode entries = contexts.withObjectProperty(context);
    values.forEach((key, value) -> entries.set(key, JSON.valueToTree(value)));
    return this;
  }

  public JobRequest withSecret(String name, String value) {
    secrets.put(name, value);
    return this;
  }

  /** An input as the job gets it: the given value, else its default. */
  public String input(String name) {
    return contexts.get("inputs").get(name).asText();
  }

  /** Every address that the caller did not set is that of {@code service}. */
  String message(String service) {
    ObjectNode message =
        JSON.createObjectNode()
            .put("messageType", "RunnerJobRequest")
            .put("requestId", 1)
            .put("jobId", UUID.randomUUID().toString())
            .put("jobName", "__default")
            .put("jobDisplayName", text(job, "name", id));
    message.putObject("plan").put("planId", UUID.randomUUID().toString()).put("version", 12);
    message.putObject("timeline").put("id", UUID.randomUUID().toString());
    message.putArray("fileTable").add(fileName);
    message
        .putObject("resources")
        .putArray("endpoints")
        .addObject()
        .put("name", "SystemVssConnection")
        .put("url", service)
        .putPOJO(
            "data", Map.of("CacheServerUrl", service + "/", "ResultsServiceUrl", service + "/"))
        .putObject("authorization")
        .put("scheme", "OAuth")
        .putObject("parameters")
        .put("AccessToken", "token-for-the-results-service");
    message.set("variables", variables(service));
    message.set("contextData", contextData(service));
    for (YamlNode level : List.of(workflow, job)) {
      ifPresent(level, "env", message.withArrayProperty("environmentVariables")::add);
      ifPresent(level, "defaults", message.withArrayProperty("defaults")::add);
    }
    ifPresent(job, "container", token -> message.set("jobContainer", token));
    ifPresent(job, "services", token -> message.set("jobServiceContainers", token));
    ifPresent(job, "outputs", token -> message.set("jobOutputs", token));
    message.set("steps", steps());
    return message.toString();
  }

  private void addDefault(YamlNode.Entry input) {
    ObjectNode inputs = contexts.withObjectProperty("inputs");
    String value = text(input.value(), "default", "");
    if (text(input.value(), "type", "string").equals("boolean")) {
      inputs.put(input.key(), Boolean.parseBoolean(value));
    } else {
      inputs.put(input.key(), value);
    }
  }

  private ObjectNode variables(String service) {
    ObjectNode variables = JSON.createObjectNode();
    Map.of(
            "system.github.job",
            id,
            "system.github.launch_endpoint",
            service,
            "system.github.results_endpoint",
            service,
            "system.runnerEnvironment",
            "self-hosted",
            "system.runnerGroupName",
            "Default",
            "RunService.FixEmbeddedIssues",
            "true",
            "DistributedTask.AllowRunnerContainerHooks",
            "true",
            "DistributedTask.EnhancedAnnotations",
            "true",
            "DistributedTask.NewActionMetadata",
            "true",
            "DistributedTask.UploadStepSummary",
            "true")
        .forEach((name, value) -> variables.putObject(name).put("value", value));
    variables.putObject("actions_uses_cache_service_v2").put("value", "true");
    secrets.forEach(
        (name, value) -> variables.putObject(name).put("value", value).put("isSecret", true));
    return variables;
  }

  private ObjectNode contextData(String service) {
    ObjectNode all = contexts.deepCopy();
    for (String key : List.of("server_url", "api_url", "graphql_url")) {
      all.withObjectProperty("github").putIfAbsent(key, all.textNode(service));
    }
    ObjectNode data = JSON.createObjectNode();
    all.forEachEntry((name, value) -> data.set(name, TemplateTokens.context(value)));
    return data;
  }

  private ArrayNode steps() {
    ArrayNode steps = JSON.createArrayNode();
    Map<String, Integer> counts = new HashMap<>();
    for (YamlNode step : requireNonNull(job.get("steps"), "steps").asList("steps")) {
      String name = step.get("id") == null ? defaultId(step, counts) : text(step, "id", "");
      ObjectNode sent =
          steps
              .addObject()
              .put("type", "action")
              .put("id", UUID.randomUUID().toString())
              .put("name", name)
              .put("contextName", name)
              .put("condition", TemplateTokens.condition(text(step, "if", "success()")));
      ifPresent(step, "name", token -> sent.set("displayNameToken", token));
      ifPresent(step, "env", token -> sent.set("environment", token));
      ifPresent(step, "continue-on-error", token -> sent.set("continueOnError", token));
      ifPresent(step, "timeout-minutes", token -> sent.set("timeoutInMinutes", token));
      if (step.get("run") != null) {
        sent.putObject("reference").put("type", "script");
        sent.set("inputs", scriptInputs(step));
      } else {
        sent.set("reference", reference(text(step, "uses", "")));
        ifPresent(step, "with", token -> sent.set("inputs", token));
      }
    }
    return steps;
  }

  /** Such as {@code __run}, {@code __run_2}, {@code __self} and {@code __actions_checkout}. */
  private static String defaultId(YamlNode step, Map<String, Integer> counts) {
    JsonNode action = step.get("run") == null ? reference(text(step, "uses", "")) : null;
    String kind =
        action == null ? "run" : action.path("name").asText(action.path("image").asText("self"));
    String id = "__" + kind.replaceAll("[^\\w-]", "_");
    int count = counts.merge(id, 1, Integer::sum);
    return count == 1 ? id : id + "_" + count;
  }

  private static JsonNode scriptInputs(YamlNode step) {
    List<YamlNode.Entry> inputs =
        step.asEntries("a step").stream()
            .filter(entry -> RUN_INPUTS.containsKey(entry.key()))
            .map(
                entry ->
                    new YamlNode.Entry(
                        entry.position(), RUN_INPUTS.get(entry.key()), entry.value()))
            .toList();
    return TemplateTokens.of(new YamlNode.Mapping(step.position(), inputs));
  }

  private static ObjectNode reference(String uses) {
    ObjectNode reference = JSON.createObjectNode();
    if (uses.startsWith("docker://")) {
      return reference
          .put("type", "containerRegistry")
          .put("image", uses.substring("docker://".length()));
    }
    reference.put("type", "repository");
    if (uses.startsWith("./")) {
      return reference.put("repositoryType", "self").put("path", uses);
    }
    String[] nameAndRef = uses.split("@", 2);
    String[] parts = nameAndRef[0].split("/", 3);
    return reference
        .put("repositoryType", "GitHub")
        .put("name", parts[0] + "/" + parts[1])
        .put("path", parts.length > 2 ? parts[2] : "")
        .put("ref", nameAndRef[1]);
  }

  private static void ifPresent(YamlNode parent, String key, Consumer<JsonNode> use) {
    YamlNode value = parent.get(key);
    if (value != null) {
      use.accept(TemplateTokens.of(value));
    }
  }

  private static String text(YamlNode parent, String key, String otherwise) {
    YamlNode value = parent.get(key);
    return value == null ? otherwise : value.asText(key);
  }

  private static @Nullable YamlNode at(YamlNode root, String... keys) {
    YamlNode node = root;
    for (String key : keys) {
      node = node == null ? null : node.get(key);
    }
    return node;
  }
}
