package dev.runnerprobe.kube;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and the account, found as kubectl finds them. Finding them reaches no server and runs
 * no program. fabric8's own search reads the process's environment, and takes the current context
 * in place of a misspelt one.
 *
 * @param folder where the user's relative paths start
 */
record Kubeconfig(Config config, AuthInfo user, Path folder) {
  private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
  private static final int LIMIT_MIB = 16;

  /** Empty where there is neither a file nor a pod's account. */
  static Optional<Kubeconfig> find(
      Map<String, String> environment, Path folder, @Nullable String context) {
    return find(environment, folder, context, ACCOUNT);
  }

  static Optional<Kubeconfig> find(
      Map<String, String> environment, Path folder, @Nullable String context, Path account) {
    List<io.fabric8.kubernetes.api.model.Config> files =
        paths(environment, folder).stream()
            .filter(Kubeconfig::hasSettings)
            .map(Kubeconfig::parse)
            .toList();
    if (!files.isEmpty()) {
      return Optional.of(merged(files, context));
    }
    return context == null ? inCluster(environment, account) : Optional.empty();
  }

  static InputException missing(Map<String, String> environment, Path folder, boolean inAction) {
    return new InputException(
        "no Kubernetes cluster to use: there is no kubeconfig at "
            + paths(environment, folder).stream().map(Path::toString).collect(joining(" or "))
            + ", and no pod's service account; set KUBECONFIG"
            + (inAction
                ? " to a file in the workspace, since the action's container does not see the runner's own"
                : ""));
  }

  static List<Path> paths(Map<String, String> environment, Path folder) {
    String named = environment.getOrDefault("KUBECONFIG", "");
    return named.isEmpty()
        ? List.of(folder.resolve(environment.getOrDefault("HOME", "~")).resolve(".kube/config"))
        : Stream.of(named.split(File.pathSeparator))
            .filter(name -> !name.isEmpty())
            .map(folder::resolve)
            .toList();
  }

  /** kubectl passes over a file that is missing, or holds only comments. */
  private static boolean hasSettings(Path file) {
    return Files.exists(file)
        && !Decoding.read(file, file.toString(), LIMIT_MIB)
            .lines()
            .allMatch(line -> line.matches("\\s*(#.*|---)?"));
  }

  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    try {
      return KubeConfigUtils.parseConfig(file.toFile());
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds secrets.
      throw new InputException(
          file + " is not a valid kubeconfig; kubectl config view says why", e);
    }
  }

  private static Kubeconfig merged(
      List<io.fabric8.kubernetes.api.model.Config> files, @Nullable String wanted) {
    NamedContext named = context(files, wanted);
    Context context = named.getContext();
    Cluster cluster =
        all(files, file -> file.getClusters())
            .filter(each -> Objects.equals(each.getName(), context.getCluster()))
            .map(NamedCluster::getCluster)
            .filter(each -> each != null && isSet(each.getServer()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "the kubeconfig has no server for the context " + named.getName()));
    if (!cluster.getServer().contains("://")) {
      cluster.setServer("https://" + cluster.getServer());
    }
    // fabric8 would take another scheme for the host's name.
    address(cluster.getServer());
    AuthInfo user =
        all(files, file -> file.getUsers())
            .filter(each -> Objects.equals(each.getName(), context.getUser()))
            .map(NamedAuthInfo::getUser)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseGet(AuthInfo::new);
    Config config = Config.empty();
    // With a provider, fabric8 leaves the exec plugin to us.
    config.setOauthTokenProvider(() -> "");
    KubeConfigUtils.merge(
        config, named.getName(), files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    // fabric8 picks by the proxy's scheme, where the server's counts.
    if (isSet(cluster.getProxyUrl())) {
      config.setHttpProxy(cluster.getProxyUrl());
      config.setHttpsProxy(cluster.getProxyUrl());
    }
    File home = requireNonNullElse(config.getFileWithAuthInfo(), config.getFile());
    return new Kubeconfig(config, user, home.toPath().resolveSibling(""));
  }

  private static NamedContext context(
      List<io.fabric8.kubernetes.api.model.Config> files, @Nullable String wanted) {
    String name =
        wanted != null
            ? wanted
            : files.stream()
                .map(file -> file.getCurrentContext())
                .filter(Kubeconfig::isSet)
                .findFirst()
                .orElse("");
    List<NamedContext> contexts =
        all(files, file -> file.getContexts()).filter(each -> each.getContext() != null).toList();
    return contexts.stream()
        .filter(each -> name.equals(each.getName()))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "the kubeconfig has no "
                        + (name.isEmpty() ? "current context" : "context " + name)
                        + "; --kube-context takes one of "
                        + contexts.stream().map(NamedContext::getName).toList()));
  }

  private static <T> Stream<T> all(
      List<io.fabric8.kubernetes.api.model.Config> files,
      Function<io.fabric8.kubernetes.api.model.Config, @Nullable List<T>> part) {
    return files.stream().map(part).filter(Objects::nonNull).flatMap(List::stream);
  }

  private static Optional<Kubeconfig> inCluster(Map<String, String> environment, Path account) {
    String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    if (host.isEmpty() || !Files.exists(account.resolve("token"))) {
      return Optional.empty();
    }
    Config config = Config.empty();
    config.setMasterUrl(
        "https://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
    config.setCaCertFile(account.resolve("ca.crt").toString());
    Path namespace = account.resolve("namespace");
    if (Files.exists(namespace)) {
      config.setNamespace(Decoding.read(namespace, namespace.toString(), 1).strip());
    }
    AuthInfo user = new AuthInfo();
    user.setTokenFile("token");
    return Optional.of(new Kubeconfig(config, user, account));
  }

  static HttpUrl address(String server) {
    HttpUrl parsed = HttpUrl.parse(server);
    if (parsed == null) {
      throw new InputException("the kubeconfig's server is not an http or https address");
    }
    return parsed;
  }

  String namespace() {
    return isSet(config.getNamespace()) ? config.getNamespace() : "default";
  }

  static boolean isSet(@Nullable String value) {
    return value != null && !value.isEmpty();
  }
}
