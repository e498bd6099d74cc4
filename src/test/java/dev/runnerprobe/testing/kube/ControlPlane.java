package dev.runnerprobe.testing.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** A real etcd, API server, scheduler and controller manager on loopback, with our RBAC. */
public final class ControlPlane implements AutoCloseable {
  public static final String NAMESPACE = "runnerprobe";
  public static final String USER = "system:serviceaccount:runnerprobe:runnerprobe";
  static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> PROGRAMS =
      List.of("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl");
  private static final String GATES = "--feature-gates DRAExtendedResource=true";
  private static ControlPlane shared;

  private final Path folder = Files.createTempDirectory("runnerprobe-kube");
  private final List<Process> processes = new ArrayList<>();
  private final String adminToken = UUID.randomUUID().toString();
  private final int port = freePort();
  private Certificates certificates;
  private HttpClient http;
  private Kubelet kubelet;
  private Path adminConfig;
  private String token;

  private ControlPlane() throws IOException {}

  /** One for all tests of a JVM. Each test uses nodes of its own. */
  public static synchronized ControlPlane shared() throws Exception {
    PROGRAMS.forEach(Programs::require);
    if (shared == null) {
      ControlPlane plane = new ControlPlane();
      Runtime.getRuntime().addShutdownHook(new Thread(plane::close));
      plane.start();
      shared = plane;
    }
    return shared;
  }

  private void start() throws Exception {
    certificates = Certificates.make(folder);
    http = HttpClient.newBuilder().sslContext(certificates.trustOnly()).build();
    startServers();
    adminConfig = kubeconfig(folder.resolve("admin.yaml"), "{token: " + adminToken + "}");
    // The controllers' own limits on requests would be all that a benchmark measured.
    String common =
        " --kubeconfig admin.yaml --secure-port 0 --leader-elect=false --kube-api-qps 500 --kube-api-burst 500";
    launch(
        "kube-controller-manager --controllers job,serviceaccount,garbagecollector,ttl-after-finished,resourcequota"
            + common);
    launch("kube-scheduler " + GATES + common);
    apply(Files.readString(Path.of("kubernetes/rbac.yaml")));
    awaitAccount(NAMESPACE);
    token = kubectl("", "create token runnerprobe --duration 2h -n " + NAMESPACE).strip();
    kubelet = new Kubelet(this, certificates.context(), folder);
  }

  private void startServers() throws Exception {
    String etcd = "http://127.0.0.1:" + freePort();
    String peer = "http://127.0.0.1:" + freePort();
    launch(
        "etcd --data-dir etcd --listen-client-urls %s --advertise-client-urls %s --listen-peer-urls %s --initial-advertise-peer-urls %s --initial-cluster default=%s"
            .formatted(etcd, etcd, peer, peer, peer));
    Files.writeString(folder.resolve("tokens.csv"), adminToken + ",admin,1,system:masters\n");
    Files.writeString(
        folder.resolve("audit.yaml"),
        "---\n{apiVersion: audit.k8s.io/v1, kind: Policy, omitStages: [ResponseStarted, ResponseComplete], rules: [{level: Metadata, users: ['"
            + USER
            + "']}]}");
    launch(
        String.join(
            " ",
            "kube-apiserver --etcd-servers " + etcd + " --secure-port " + port,
            "--bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none",
            "--tls-cert-file server.crt --tls-private-key-file server.key --client-ca-file server.crt",
            "--token-auth-file tokens.csv --authorization-mode RBAC",
            "--service-account-issuer " + server() + " --service-account-key-file accounts.key",
            "--service-account-signing-key-file accounts.key --service-cluster-ip-range 10.0.0.0/24",
            GATES,
            "--kubelet-preferred-address-types InternalIP",
            // No node controller runs, which would lift this plugin's taint.
            "--disable-admission-plugins TaintNodesByCondition",
            "--audit-policy-file audit.yaml --audit-log-path audit.log"));
    await(
        "the API server",
        () -> {
          if (!processes.stream().allMatch(Process::isAlive)) {
            throw new IOException(Files.readString(folder.resolve("kube-apiserver.log")));
          }
          try {
            return send("GET", "/readyz", "").statusCode() == 200;
          } catch (IOException notYet) {
            return false;
          }
        });
  }

  private void launch(String words) throws IOException {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    Path log = folder.resolve(command.get(0) + ".log");
    command.set(0, Programs.require(command.get(0)).toString());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    processes.add(builder.start());
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    for (long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        !condition.call();
        Thread.sleep(100)) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("waited in vain for " + what);
      }
    }
  }

  public String server() {
    return "https://127.0.0.1:" + port;
  }

  /** That of the shipped service account. */
  public String token() {
    return token;
  }

  public Kubelet kubelet() {
    return kubelet;
  }

  public Path authority() {
    return folder.resolve("server.crt");
  }

  /** The kubeconfig's user for a certificate in the service account's name, with this key file. */
  public String certificateUser(String key) throws Exception {
    if (!Files.exists(folder.resolve(key))) {
      certificates.client(USER);
    }
    return "{client-certificate: %s, client-key: %s}"
        .formatted(folder.resolve("client.crt"), folder.resolve(key));
  }

  public Path kubeconfig(Path file, String user) throws IOException {
    return kubeconfig(
        file, user, "{server: '%s', certificate-authority: %s}".formatted(server(), authority()));
  }

  /** The user and the cluster are YAML maps. */
  public static Path kubeconfig(Path file, String user, String cluster) throws IOException {
    return Files.writeString(
        file,
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        clusters: [{name: test, cluster: %s}]
        users: [{name: test, user: %s}]
        """
            .formatted(NAMESPACE, cluster, user));
  }

  /** A ready node that has this many of the resource. The change is made before it is sent. */
  public void node(String name, String resource, int count, Consumer<ObjectNode> change)
      throws Exception {
    ObjectNode node = JSON.createObjectNode().put("apiVersion", "v1").put("kind", "Node");
    node.withObject("/metadata")
        .put("name", name)
        .withObject("/labels")
        .put("kubernetes.io/hostname", name);
    for (String list : List.of("/status/capacity", "/status/allocatable")) {
      node.withObject(list)
          .put("cpu", "8")
          .put("memory", "32Gi")
          .put("pods", "20")
          .put(resource, String.valueOf(count));
    }
    node.withArray("/spec/taints")
        .addObject()
        .put("key", "nvidia.com/gpu")
        .put("value", "present")
        .put("effect", "NoSchedule");
    node.withArray("/status/addresses")
        .addObject()
        .put("type", "InternalIP")
        .put("address", "127.0.0.1");
    node.withArray("/status/conditions").addObject().put("type", "Ready").put("status", "True");
    node.withObject("/status/daemonEndpoints/kubeletEndpoint").put("Port", kubelet.port());
    change.accept(node);
    call("POST", "/api/v1/nodes", node.toString());
  }

  /** Another namespace, where the account has the shipped Role. */
  public void namespace(String name, String securityLevel) throws Exception {
    apply(
        Files.readString(Path.of("kubernetes/rbac.yaml"))
            .replace("\n  namespace: runnerprobe", "\n  namespace: " + name)
            .replaceFirst("name: runnerprobe", "name: " + name)
            .replace("baseline", securityLevel));
    awaitAccount(name);
  }

  private void awaitAccount(String namespace) throws Exception {
    await(
        "the default account",
        () ->
            send("GET", "/api/v1/namespaces/" + namespace + "/serviceaccounts/default", "")
                    .statusCode()
                == 200);
  }

  public void apply(String yaml) throws Exception {
    kubectl(yaml, "apply --validate=false -f -");
  }

  /** As the administrator. */
  public String kubectl(String input, String words) throws Exception {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    command.add(0, Programs.require("kubectl").toString());
    Subprocess.Result result =
        new Subprocess(
                command,
                folder,
                Map.of("KUBECONFIG", adminConfig.toString(), "HOME", folder.toString()))
            .run(input, Duration.ofMinutes(1));
    assertThat(result.succeeded()).as(result.err()).isTrue();
    return result.out();
  }

  /** The Jobs and pods of runnerprobe's making, in every namespace. */
  public List<JsonNode> ours() throws Exception {
    List<JsonNode> found = new ArrayList<>();
    for (String list : List.of("/apis/batch/v1/jobs", "/api/v1/pods")) {
      call("GET", list + "?labelSelector=runnerprobe.dev/run", "")
          .path("items")
          .forEach(found::add);
    }
    return found;
  }

  /** The account's requests so far, from the audit log, each such as {@code get pods/log}. */
  public List<String> requests() throws IOException {
    List<String> requests = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("audit.log"))) {
      JsonNode entry = JSON.readTree(line);
      String part = entry.at("/objectRef/subresource").asText();
      requests.add(
          entry.get("verb").asText()
              + " "
              + entry.at("/objectRef/resource").asText("discovery")
              + (part.isEmpty() ? "" : "/" + part));
    }
    return requests;
  }

  /** How many watches of pods, anyone's, the server has ended because it fell behind. */
  public long droppedWatches() throws IOException, InterruptedException {
    return send("GET", "/metrics", "")
        .body()
        .lines()
        .filter(
            line -> line.startsWith("apiserver_terminated_watchers_total") && line.contains("pods"))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  public JsonNode call(String method, String path, String body)
      throws IOException, InterruptedException {
    HttpResponse<String> reply = send(method, path, body);
    assertThat(reply.statusCode()).as(reply.body()).isLessThan(300);
    return JSON.readTree(reply.body());
  }

  HttpResponse<String> send(String method, String path, String body)
      throws IOException, InterruptedException {
    return http.send(request(method, path, body, adminToken), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<InputStream> stream(String method, String path, String body, boolean asAdmin)
      throws IOException, InterruptedException {
    return http.send(
        request(method, path, body, asAdmin ? adminToken : token),
        HttpResponse.BodyHandlers.ofInputStream());
  }

  private HttpRequest request(String method, String path, String body, String bearer) {
    return HttpRequest.newBuilder(URI.create(server() + path))
        .header("Authorization", "Bearer " + bearer)
        .header(
            "Content-Type",
            method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
        .method(method, HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  @Override
  public void close() {
    if (kubelet != null) {
      kubelet.close();
    }
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    FileUtils.deleteQuietly(folder.toFile());
  }
}
