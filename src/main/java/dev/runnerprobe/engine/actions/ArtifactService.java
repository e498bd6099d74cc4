package dev.runnerprobe.engine.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.engine.actions.Artifacts.Artifact;
import dev.runnerprobe.engine.actions.BlobService.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The calls of {@code @actions/artifact}. The store keeps folders, so an upload is unpacked, and
 * what the built-in action uploaded is zipped when a client first asks about it.
 */
final class ArtifactService {
  /** A server has one run, and tells no job from another. */
  static final String RUN = "00000000-0000-4000-8000-000000000001";

  static final String JOB = "00000000-0000-4000-8000-000000000002";

  private static final String ZIP = "application/zip";

  /** The first release of the actions that made these calls. */
  private static final ActionVersion RELEASE = ActionVersion.of("v4");

  private record Pending(Upload upload, String type) {}

  /** What a client downloads. An upload is kept as it came, so that its digest stays true. */
  private record Packed(Upload upload, String type, String digest) {}

  private final Artifacts artifacts;
  private final BlobService blobs;

  // The lock of the artifacts guards these two as well.
  private final Map<String, Pending> pending = new HashMap<>();
  private final Map<Integer, Packed> packed = new HashMap<>();

  ArtifactService(Artifacts artifacts, BlobService blobs) {
    this.artifacts = artifacts;
    this.blobs = blobs;
  }

  Map<String, Twirp.Method> methods() {
    return Map.of(
        "CreateArtifact", this::create,
        "FinalizeArtifact", this::finish,
        "ListArtifacts", this::list,
        "GetSignedArtifactURL", this::sign,
        "DeleteArtifact", this::delete);
  }

  private Map<String, Object> create(JsonNode request) throws IOException {
    String name = Twirp.required(request, "name");
    Artifacts.checkName(name);
    synchronized (artifacts) {
      if (artifacts.named(name) != null || pending.containsKey(name)) {
        throw taken(name);
      }
      Upload upload = blobs.upload(artifacts.draft());
      pending.put(name, new Pending(upload, request.path("mime_type").asText(ZIP)));
      return Map.of("ok", true, "signed_upload_url", blobs.uploadUrl(upload));
    }
  }

  private Map<String, Object> finish(JsonNode request) throws IOException {
    String name = Twirp.required(request, "name");
    Pending begun;
    synchronized (artifacts) {
      begun = pending.remove(name);
    }
    if (begun == null) {
      throw new Twirp.Failure(Twirp.Code.NOT_FOUND, "no upload has the name " + name);
    }
    try {
      blobs.seal(begun.upload());
      Packed blob = new Packed(begun.upload(), begun.type(), digest(begun.upload()));
      if (!request.path("hash").asText(blob.digest()).equals(blob.digest())) {
        throw new ActionFailure("what was uploaded has another hash: " + blob.digest());
      }
      return Map.of("ok", true, "artifact_id", String.valueOf(keep(name, blob).id()));
    } catch (IOException error) {
      blobs.discard(begun.upload());
      throw error;
    }
  }

  private Artifact keep(String name, Packed blob) throws IOException {
    Path draft = artifacts.draft();
    try {
      if (blob.type().equals(ZIP)) {
        ArtifactZip.unpack(blob.upload().file(), draft);
      } else {
        Artifacts.copyContent(blob.upload().file(), PathPattern.resolve(draft, name));
      }
      synchronized (artifacts) {
        if (artifacts.named(name) != null) {
          throw taken(name);
        }
        Artifact artifact = artifacts.add(name, draft, RELEASE, false);
        packed.put(artifact.id(), blob);
        return artifact;
      }
    } finally {
      Trees.delete(draft);
    }
  }

  private Map<String, Object> list(JsonNode request) throws IOException {
    List<Map<String, String>> found = new ArrayList<>();
    synchronized (artifacts) {
      for (Artifact artifact : artifacts.all()) {
        String id = String.valueOf(artifact.id());
        if (isVisible(artifact)
            && request.path("name_filter").asText(artifact.name()).equals(artifact.name())
            && request.path("id_filter").asText(id).equals(id)) {
          Packed blob = pack(artifact);
          found.add(
              Map.of(
                  "workflow_run_backend_id", RUN,
                  "workflow_job_run_backend_id", JOB,
                  "database_id", id,
                  "name", artifact.name(),
                  "size", String.valueOf(Files.size(blob.upload().file())),
                  "created_at", artifact.created().toString(),
                  "digest", blob.digest()));
        }
      }
    }
    return Map.of("artifacts", found);
  }

  private Map<String, Object> sign(JsonNode request) throws IOException {
    synchronized (artifacts) {
      Artifact artifact = named(request);
      Packed blob = pack(artifact);
      String file = artifact.name() + (blob.type().equals(ZIP) ? ".zip" : "");
      return Map.of("signed_url", blobs.downloadUrl(blob.upload().file(), blob.type(), file));
    }
  }

  private Map<String, Object> delete(JsonNode request) throws IOException {
    synchronized (artifacts) {
      Artifact artifact = named(request);
      artifacts.remove(artifact);
      Packed blob = packed.remove(artifact.id());
      if (blob != null) {
        blobs.discard(blob.upload());
      }
      return Map.of("ok", true, "artifact_id", String.valueOf(artifact.id()));
    }
  }

  private Packed pack(Artifact artifact) throws IOException {
    Packed blob = packed.get(artifact.id());
    if (blob == null) {
      Upload zip = blobs.upload(artifacts.draft());
      ArtifactZip.pack(artifact.folder(), zip.file());
      blob = new Packed(zip, ZIP, digest(zip));
      packed.put(artifact.id(), blob);
    }
    return blob;
  }

  private Artifact named(JsonNode request) throws IOException {
    String name = Twirp.required(request, "name");
    Artifact artifact = artifacts.named(name);
    if (artifact == null || !isVisible(artifact)) {
      throw new Twirp.Failure(Twirp.Code.NOT_FOUND, "no artifact is named " + name);
    }
    return artifact;
  }

  private static Twirp.Failure taken(String name) {
    return new Twirp.Failure(
        Twirp.Code.ALREADY_EXISTS, "this run has an artifact named " + name + " already");
  }

  private static boolean isVisible(Artifact artifact) {
    return artifact.release().major() >= RELEASE.major();
  }

  private static String digest(Upload upload) throws IOException {
    return "sha256:" + Sha256.of(upload.file()).hex();
  }
}
