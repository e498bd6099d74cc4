package dev.runnerprobe.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.text.TimeLimit;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The few requests that we make of the API server. A refusal or a failure is a {@link
 * KubeException}.
 */
final class Api implements AutoCloseable {
  private static final int AT_ONCE = 16;
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

  /** How long an interrupt waits for a create's reply, so that the delete cannot overtake it. */
  private static final Duration LAST_REPLY = Duration.ofSeconds(3);

  private static final List<String> CLUSTER_WIDE =
      List.of("nodes", "deviceclasses", "resourceslices");
  private static final String JSON = "application/json";

  private final Semaphore slots = new Semaphore(AT_ONCE, true);
  private final Connection connection;
  private final HttpClient http;
  private final String namespace;
  private final TimeLimit limit;

  /** A page-joined list, and the version to watch from. */
  record Listing(List<JsonNode> items, String version) {}

  Api(Connection connection, String namespace, TimeLimit limit)
      throws KubeException, InterruptedException {
    this.limit = limit;
    this.connection = connection;
    this.http = connection.open(limit);
    this.namespace = namespace;
  }

  String namespace() {
    return namespace;
  }

  List<JsonNode> list(String resource) throws KubeException, InterruptedException {
    return list(resource, url(resource)).items();
  }

  Listing list(String resource, String selectorKind, String selector)
      throws KubeException, InterruptedException {
    return list(resource, url(resource).addQueryParameter(selectorKind, selector));
  }

  private Listing list(String resource, HttpUrl.Builder query)
      throws KubeException, InterruptedException {
    List<JsonNode> items = new ArrayList<>();
    HttpUrl first = query.addQueryParameter("limit", "500").build();
    for (HttpUrl url = first; ; ) {
      JsonNode page = KubeJson.parse(text("list", resource, request(url)));
      if (!page.has("items")) {
        throw unreachable("its reply is not a list of " + resource);
      }
      page.path("items").forEach(items::add);
      String more = page.at("/metadata/continue").asText();
      if (more.isEmpty()) {
        return new Listing(items, page.at("/metadata/resourceVersion").asText());
      }
      url = first.newBuilder().addQueryParameter("continue", more).build();
    }
  }

  /** One event a line, until the server ends it. */
  BufferedReader watch(String resource, String labels, String version)
      throws KubeException, InterruptedException {
    HttpUrl url =
        url(resource)
            .addQueryParameter("watch", "true")
            .addQueryParameter("labelSelector", labels)
            .addQueryParameter("resourceVersion", version)
            .build();
    HttpRequest request = http.newHttpRequestBuilder().uri(url.uri()).forStreaming().build();
    HttpResponse<InputStream> reply = await(http.sendAsync(request, InputStream.class));
    if (!reply.isSuccessful()) {
      try (InputStream body = reply.body()) {
        throw refused("watch", resource, reply.code(), Decoding.text(body.readNBytes(1 << 16)));
      } catch (IOException e) {
        throw unreachable(rootCause(e));
      }
    }
    return new BufferedReader(new InputStreamReader(reply.body(), UTF_8));
  }

  /** {@code sending} is called once the request may reach the server. */
  void createJob(JsonNode job, Runnable sending) throws KubeException, InterruptedException {
    HttpUrl url = url("jobs").addQueryParameter("fieldValidation", "Strict").build();
    slots.acquire();
    sending.run();
    var reply = http.sendAsync(request(url).post(JSON, job.toString()).build(), byte[].class);
    try {
      HttpResponse<byte[]> answer = await(reply);
      // The name is random, so a Job that has it is from a first try whose reply was lost.
      if (answer.code() != 409) {
        body("create", "jobs", answer);
      }
    } catch (InterruptedException e) {
      reply
          .handle((any, failure) -> true)
          .completeOnTimeout(false, LAST_REPLY.toMillis(), TimeUnit.MILLISECONDS)
          .join();
      throw e;
    } finally {
      slots.release();
    }
  }

  /** The Job's pods are deleted too. A Job that is not there is no failure. */
  void deleteJob(String name) throws KubeException, InterruptedException {
    String options = "{\"propagationPolicy\":\"Background\"}";
    try {
      text(
          "delete",
          "jobs",
          request(url("jobs").addPathSegment(name).build()).delete(JSON, options));
    } catch (KubeException e) {
      if (e.httpStatus() != 404) {
        throw e;
      }
    }
  }

  String log(String pod, Map<String, String> query) throws KubeException, InterruptedException {
    HttpUrl.Builder url = url("pods").addPathSegment(pod).addPathSegment("log");
    query.forEach(url::addQueryParameter);
    return text("get", "pods/log", request(url.build()));
  }

  private HttpUrl.Builder url(String resource) {
    HttpUrl.Builder url =
        connection
            .address()
            .newBuilder()
            .addPathSegments(
                switch (resource) {
                  case "jobs" -> "apis/batch/v1";
                  case "deviceclasses", "resourceslices" -> "apis/resource.k8s.io/v1";
                  default -> "api/v1";
                });
    if (!CLUSTER_WIDE.contains(resource)) {
      url.addPathSegment("namespaces").addPathSegment(namespace);
    }
    return url.addPathSegment(resource);
  }

  private HttpRequest.Builder request(HttpUrl url) {
    return http.newHttpRequestBuilder()
        .uri(url.uri())
        .timeout(REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
  }

  private String text(String verb, String resource, HttpRequest.Builder request)
      throws KubeException, InterruptedException {
    slots.acquire();
    try {
      return body(verb, resource, await(http.sendAsync(request.build(), byte[].class)));
    } finally {
      slots.release();
    }
  }

  private String body(String verb, String resource, HttpResponse<byte[]> reply)
      throws KubeException {
    String text = reply.body() == null ? "" : new String(reply.body(), UTF_8);
    if (!reply.isSuccessful()) {
      throw refused(verb, resource, reply.code(), text);
    }
    return text;
  }

  private <T> T await(CompletableFuture<T> reply) throws KubeException, InterruptedException {
    Duration wait = limit.capWithGrace(REQUEST_TIMEOUT.multipliedBy(2));
    try {
      return reply.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw unreachable(rootCause(e));
    } catch (TimeoutException e) {
      reply.cancel(true);
      throw unreachable(
          limit.isOver()
              ? "no reply within --timeout"
              : "no reply within " + Durations.format(wait));
    }
  }

  private KubeException unreachable(String why) {
    return new KubeException(
        FindingKind.KUBE_UNREACHABLE,
        "The cluster's API server at " + connection.name() + " did not answer.",
        why,
        "Check the network, and the context with kubectl get nodes.");
  }

  private KubeException refused(String verb, String resource, int code, String body) {
    String said = KubeJson.brief(KubeJson.parse(body).path("message").asText(body));
    String act =
        verb
            + " "
            + resource
            + (CLUSTER_WIDE.contains(resource) ? "" : " in the namespace " + namespace);
    Finding finding;
    if (code == 401) {
      finding =
          FindingKind.KUBE_UNAUTHORIZED.found(
              "The cluster did not accept the credentials to " + act + ".",
              said,
              "Sign in again, or renew the kubeconfig's token.");
    } else if (code == 403 && String.valueOf(said).contains(" cannot ")) {
      finding =
          FindingKind.KUBE_FORBIDDEN.found(
              "The account may not " + act + ".",
              said,
              "Grant it the rules of kubernetes/rbac.yaml, or choose another --namespace.");
    } else {
      finding =
          FindingKind.KUBE_REFUSED.found(
              "The cluster answered " + code + " to the request to " + act + ".",
              said,
              code >= 500 || code == 429
                  ? "Try again later."
                  : "Fix the problem in the cluster's message.");
    }
    return new KubeException(finding, code);
  }

  static String rootCause(Throwable failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  @Override
  public void close() {
    http.close();
  }
}
