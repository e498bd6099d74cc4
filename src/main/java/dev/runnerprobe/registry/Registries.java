package dev.runnerprobe.registry;

import dev.runnerprobe.registry.RegistryException.Kind;
import dev.runnerprobe.registry.RegistryHttp.Answer;
import dev.runnerprobe.secret.Masks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads images from their registries or from the user's cache. It is for one thread at a time. */
public final class Registries {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Map<String, String> environment;
  private final Masks masks;
  private final Duration timeout;
  private final DigestCache cache;
  private final DockerLogins logins;

  /** Made for the first request, since setting up TLS takes time. */
  private @Nullable RegistryHttp http;

  /** Every password and token that it comes to use is added to the masks. */
  public Registries(Map<String, String> environment, Path workingFolder, Masks masks) {
    this(environment, workingFolder, masks, TIMEOUT);
  }

  Registries(Map<String, String> environment, Path workingFolder, Masks masks, Duration timeout) {
    this.environment = environment;
    this.masks = masks;
    this.timeout = timeout;
    this.cache = new DigestCache(environment);
    this.logins = new DockerLogins(environment, workingFolder, masks);
  }

  /** What the cache alone has of the image, as it was last read. */
  public Optional<RegistryImage> cached(String reference) throws InterruptedException {
    Optional<ImageReference> image = ImageReference.parse(reference);
    return image.isEmpty() ? Optional.empty() : cached(image.get(), "the registry was not asked");
  }

  /** Asks for a tag's digest, and for what the cache lacks. With no answer, the cache counts. */
  public RegistryImage fetch(String reference) throws RegistryException, InterruptedException {
    ImageReference image =
        ImageReference.parse(reference)
            .orElseThrow(() -> RegistryException.refused("Docker would not accept its reference"));
    try {
      return fetch(image);
    } catch (RegistryException failure) {
      if (failure.kind() == Kind.MISSING) {
        cache.keepTag(image, null);
      }
      if (failure.kind() != Kind.NO_ANSWER) {
        throw failure;
      }
      return cached(image, String.valueOf(failure.getMessage())).orElseThrow(() -> failure);
    }
  }

  private RegistryImage fetch(ImageReference image) throws RegistryException, InterruptedException {
    if (http == null) {
      http = new RegistryHttp(environment, timeout);
    }
    RepositorySession session = new RepositorySession(image, http, logins, masks);
    ManifestWalk.Store store =
        (route, digest) -> {
          byte[] known = cache.content(digest).orElse(null);
          return known != null ? known : kept(digest, session.get(route, digest.toString()).body);
        };
    Digest pinned = Digest.parse(image.version()).orElse(null);
    if (pinned != null) {
      return new RegistryImage(
          pinned.toString(), ManifestWalk.variants(store.load("manifests", pinned), store), "");
    }
    Answer answer = session.get("manifests", image.version());
    Digest digest =
        Digest.parse(String.valueOf(answer.head.header("Docker-Content-Digest")))
            .orElseGet(() -> Digest.of(answer.body));
    RegistryImage read =
        new RegistryImage(
            digest.toString(), ManifestWalk.variants(kept(digest, answer.body), store), "");
    cache.keepTag(image, digest);
    return read;
  }

  private byte[] kept(Digest digest, byte[] content) throws RegistryException {
    if (!digest.matches(content)) {
      throw RegistryException.refused("what the registry sent does not have the digest " + digest);
    }
    cache.keep(digest, content);
    return content;
  }

  private Optional<RegistryImage> cached(ImageReference image, String why)
      throws InterruptedException {
    Optional<Digest> pinned = Digest.parse(image.version());
    Digest top = pinned.or(() -> cache.lastDigest(image)).orElse(null);
    if (top == null) {
      return Optional.empty();
    }
    ManifestWalk.Store store =
        (route, digest) -> cache.content(digest).orElseThrow(() -> RegistryException.refused(why));
    try {
      return Optional.of(
          new RegistryImage(
              top.toString(),
              ManifestWalk.variants(store.load("manifests", top), store),
              pinned.isPresent() ? "" : why));
    } catch (RegistryException incomplete) {
      return Optional.empty();
    }
  }
}
