package dev.runnerprobe.engine.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.engine.actions.BlobService.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The calls of {@code @actions/cache}. Its archives are kept as they come, apart from the entries
 * of the built-in action: the client tells only a hash of its paths, so neither finds the other's.
 */
final class CacheService {
  private record Name(String version, String key) {}

  private final CacheStore store;
  private final BlobService blobs;
  private final String scope;
  private final Map<Name, Upload> reserved = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();

  /**
   * An archive names even {@code ~/.npm} by the way from the workspace, so it would unpack to a
   * wrong place in a run under another {@code TMPDIR}. Such runs share no entries.
   *
   * @param artifacts a folder directly in the run's own
   */
  CacheService(CacheStore store, BlobService blobs, Path artifacts) {
    this.store = store;
    this.blobs = blobs;
    this.scope = "toolkit\0" + artifacts.resolve("../..").normalize() + "\0";
  }

  Map<String, Twirp.Method> methods() {
    return Map.of(
        "CreateCacheEntry", this::create,
        "FinalizeCacheEntryUpload", this::finish,
        "GetCacheEntryDownloadURL", this::find);
  }

  /** A refusal has no message, which the client would show as a warning. */
  private synchronized Map<String, Object> create(JsonNode request) throws IOException {
    Name name = name(request);
    if (reserved.containsKey(name) || store.has(name.version(), name.key())) {
      return Map.of("ok", false);
    }
    Upload upload = blobs.upload(store.draft());
    reserved.put(name, upload);
    return Map.of("ok", true, "signed_upload_url", blobs.uploadUrl(upload));
  }

  private Map<String, Object> finish(JsonNode request) throws IOException {
    Name name = name(request);
    Upload upload = reserved.remove(name);
    if (upload == null) {
      throw new Twirp.Failure(Twirp.Code.NOT_FOUND, "no upload has the key " + name.key());
    }
    try {
      blobs.seal(upload);
      long size = Files.size(upload.file());
      long expected = request.path("size_bytes").asLong();
      if (size != expected) {
        throw new ActionFailure("%d bytes were uploaded, not %d".formatted(size, expected));
      }
      return store.saveArchive(name.version(), name.key(), upload.file())
          ? Map.of("ok", true, "entry_id", String.valueOf(lastId.incrementAndGet()))
          : Map.of("ok", false);
    } finally {
      blobs.discard(upload);
    }
  }

  private Map<String, Object> find(JsonNode request) throws IOException {
    Name name = name(request);
    List<String> keys = new ArrayList<>(List.of(name.key()));
    request.path("restore_keys").forEach(key -> keys.add(key.asText()));
    Optional<CacheStore.Entry> found = store.find(name.version(), keys);
    if (found.isEmpty()) {
      return Map.of("ok", false);
    }
    CacheStore.Entry entry = found.get();
    store.markUsed(entry);
    String url = blobs.downloadUrl(entry.archive(), "application/octet-stream", "cache");
    return Map.of("ok", true, "matched_key", entry.key(), "signed_download_url", url);
  }

  private Name name(JsonNode request) throws ActionFailure {
    return new Name(scope + Twirp.required(request, "version"), Twirp.required(request, "key"));
  }
}
