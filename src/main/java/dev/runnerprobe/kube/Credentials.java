package dev.runnerprobe.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.TimeLimit;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecEnvVar;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of signing in that fabric8 lacks: a token file, acting as another user, and an exec
 * plugin that writes to standard error or never ends.
 */
final class Credentials {
  private static final Duration PLUGIN_TIME = Duration.ofMinutes(1);
  private static final Duration RENEW_BEFORE = Duration.ofSeconds(30);
  private static final String FIX_IN_ACTION =
      "The action's container has none of the runner's programs or logins. In an earlier step, write"
          + " a kubeconfig with a token (kubectl create token) to the workspace, as"
          + " docs/set-up/targets.md shows; or call runnerprobe from a run step.";

  private final Kubeconfig found;
  private final boolean inAction;
  private final TimeLimit limit;
  private final Map<String, String> environment;
  private String token = "";
  private Instant renewal = Instant.MIN;

  private Credentials(
      Kubeconfig found, Map<String, String> environment, boolean inAction, TimeLimit limit) {
    this.limit = limit;
    this.inAction = inAction;
    this.found = found;
    this.environment = environment;
  }

  /** Completes the configuration. It runs the user's exec plugin, if there is one. */
  static void signIn(
      Kubeconfig found, Map<String, String> environment, boolean inAction, TimeLimit limit)
      throws KubeException, InterruptedException {
    Config config = found.config();
    AuthInfo user = found.user();
    if (Kubeconfig.isSet(user.getAs())) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(
          requireNonNullElse(user.getAsGroups(), List.<String>of()).toArray(String[]::new));
    }
    if (user.getAuthProvider() != null) {
      config.setOauthTokenProvider(null);
      return;
    }
    Credentials credentials = new Credentials(found, environment, inAction, limit);
    credentials.renew();
    config.setOauthTokenProvider(credentials::token);
  }

  private synchronized String token() {
    try {
      if (Instant.now().isAfter(renewal)) {
        renewal = Instant.now().plus(RENEW_BEFORE);
        renew();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (KubeException e) {
      // The old token may still do; if not, the server's 401 is reported.
    }
    return token;
  }

  private void renew() throws KubeException, InterruptedException {
    AuthInfo user = found.user();
    if (Kubeconfig.isSet(user.getTokenFile())) {
      Path file = found.folder().resolve(user.getTokenFile());
      try {
        token = Decoding.read(file, file.toString(), 1).strip();
      } catch (InputException e) {
        throw failed("The token file cannot be read.", e.getMessage(), "Fix the kubeconfig.");
      }
    } else if (user.getExec() != null && !Kubeconfig.isSet(user.getToken())) {
      take(run(user.getExec()));
    } else {
      token = requireNonNullElse(user.getToken(), "");
      renewal = Instant.MAX;
    }
  }

  private void take(JsonNode status) {
    token = status.path("token").asText("");
    if (status.hasNonNull("clientKeyData")) {
      Config config = found.config();
      config.setClientCertData(status.path("clientCertificateData").asText());
      config.setClientKeyData(status.path("clientKeyData").asText());
      config.setClientKeyAlgo(Config.getKeyAlgorithm(null, config.getClientKeyData()));
    }
    try {
      Instant end = OffsetDateTime.parse(status.path("expirationTimestamp").asText()).toInstant();
      renewal = end.minus(RENEW_BEFORE);
    } catch (DateTimeParseException none) {
      renewal = Instant.MAX;
    }
  }

  private JsonNode run(ExecConfig plugin) throws KubeException, InterruptedException {
    String name = requireNonNullElse(plugin.getCommand(), "");
    List<String> command = new ArrayList<>(requireNonNullElse(plugin.getArgs(), List.of()));
    command.add(0, name.contains("/") ? found.folder().resolve(name).toString() : name);
    Map<String, String> variables = new HashMap<>(environment);
    for (ExecEnvVar each : requireNonNullElse(plugin.getEnv(), List.<ExecEnvVar>of())) {
      String key = requireNonNullElse(each.getName(), "");
      String value = requireNonNullElse(each.getValue(), "");
      if (!key.matches("[^=\\x00]+") || value.contains("\0")) {
        throw failed(
            "The kubeconfig's exec plugin has a variable under env: that cannot be set.",
            null,
            "Give each entry a name and a value.");
      }
      variables.put(key, value);
    }
    variables.put("KUBERNETES_EXEC_INFO", request(plugin));
    String lead = "The kubeconfig's exec plugin " + name;
    String fix = "Sign in first, so that kubectl get nodes asks nothing.";
    Subprocess.Result result;
    try {
      result =
          new Subprocess(command, found.folder(), variables)
              .run("", limit.capWithGrace(PLUGIN_TIME));
    } catch (IOException e) {
      throw failed(
          lead + " could not start.",
          e.getMessage(),
          requireNonNullElse(plugin.getInstallHint(), "Install it, and put it on the PATH."));
    }
    JsonNode status = KubeJson.parse(result.out()).path("status");
    if (!result.succeeded() || !(status.hasNonNull("token") || status.has("clientKeyData"))) {
      throw failed(lead + " gave no credentials.", KubeJson.brief(result.err()), fix);
    }
    return status;
  }

  private String request(ExecConfig plugin) {
    var request =
        KubeJson.object().put("apiVersion", plugin.getApiVersion()).put("kind", "ExecCredential");
    var spec = request.putObject("spec").put("interactive", false);
    if (Boolean.TRUE.equals(plugin.getProvideClusterInfo())) {
      spec.putObject("cluster")
          .put("server", found.config().getMasterUrl().replaceFirst("/$", ""))
          .put("certificate-authority-data", found.config().getCaCertData());
    }
    return request.toString();
  }

  private KubeException failed(String message, @Nullable String evidence, String fix) {
    return new KubeException(
        FindingKind.KUBE_UNAUTHORIZED, message, evidence, inAction ? FIX_IN_ACTION : fix);
  }
}
