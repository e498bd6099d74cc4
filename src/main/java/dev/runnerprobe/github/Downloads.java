package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.ZipStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import okhttp3.HttpUrl;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Fetches what a run left behind: job logs and artifacts. */
public final class Downloads {
  /** Reads side by side; more would risk GitHub's secondary limits. */
  public static final int AT_ONCE = 4;

  private static final int RUN_LOGS_LIMIT = 64 << 20;

  /** Bounds on an unpacked artifact, which a small zip could otherwise make endless. */
  private static final int UNPACKED_LIMIT = 16 << 20;

  private static final int ENTRY_LIMIT = 1000;

  private final Client client;
  private final Repository repository;

  /** Downloaded text, and whether a size limit cut it short. */
  public record Text(String content, boolean cut) {}

  public Downloads(Client client) {
    this.client = client;
    this.repository = client.repository();
  }

  public Text log(long job) throws InterruptedException {
    return text(client.download(Purpose.LOG, logUrl(job)));
  }

  /**
   * Gives a job's log to the reader as it comes, whatever its size, and again after a retry. Null
   * where the log is missing or has expired.
   */
  public <T> @Nullable T readLog(long job, Function<InputStream, T> reader)
      throws InterruptedException {
    AtomicReference<T> result = new AtomicReference<>();
    try {
      client.download(
          Purpose.LOG,
          logUrl(job),
          body -> {
            try {
              result.set(reader.apply(body));
            } catch (InputException e) {
              throw e.getCause() instanceof IOException lost
                  ? lost
                  : new IOException(e.getMessage(), e);
            }
          });
    } catch (ForgeException e) {
      if (e.isGone()) {
        return null;
      }
      throw e;
    }
    T read = result.get();
    return read != null ? read : reader.apply(InputStream.nullInputStream());
  }

  /** The job logs that came at the first try. Pass {@link #AT_ONCE} jobs at most. */
  public Map<Long, Text> logsAtOnce(List<Long> jobs) throws InterruptedException {
    Map<Long, Text> logs = new HashMap<>();
    if (jobs.size() > 1) {
      List<HttpUrl> urls = jobs.stream().map(this::logUrl).toList();
      client
          .downloadAtOnce(Purpose.LOG, urls)
          .forEach((url, reply) -> logs.put(jobs.get(urls.indexOf(url)), text(reply)));
    }
    return logs;
  }

  /**
   * The whole-job logs in a finished run's zip, as far as it can be had and read. It may lack any.
   */
  public List<String> runLogs(long run) throws InterruptedException {
    List<String> logs = new ArrayList<>();
    HttpUrl url = repository.url("actions", "runs", run, "logs");
    try (ZipArchiveInputStream in =
        ZipStreams.open(new ByteArrayInputStream(client.download(Purpose.LOG, url).body()))) {
      int room = RUN_LOGS_LIMIT;
      for (ZipEntry entry = in.getNextEntry();
          entry != null && room > 0;
          entry = in.getNextEntry()) {
        byte[] bytes = in.readNBytes(room);
        room -= Math.max(1, bytes.length);
        // A job's folder repeats its log, step by step.
        if (room > 0 && !entry.getName().contains("/")) {
          logs.add(Decoding.text(bytes));
        }
      }
    } catch (IOException | ForgeException e) {
      return logs;
    }
    return logs;
  }

  private HttpUrl logUrl(long job) {
    return repository.url("actions", "jobs", job, "logs");
  }

  private static Text text(Reply reply) {
    return new Text(reply.text(), reply.body().length == HttpExchange.BODY_LIMIT);
  }

  /** The text files of a run's artifact, one after another. */
  public Text artifact(long run, String name) throws InterruptedException {
    HttpUrl list = Runs.paged(repository.url("actions", "runs", run, "artifacts"));
    List<String> names = new ArrayList<>();
    for (JsonNode artifact : client.list(Purpose.ARTIFACT, list, "artifacts")) {
      if (artifact.path("name").asText("").equals(name)) {
        HttpUrl url = repository.url("actions", "artifacts", artifact.path("id").asLong(), "zip");
        return unpack(name, client.download(Purpose.ARTIFACT, url).body());
      }
      names.add(artifact.path("name").asText(""));
    }
    throw new ForgeException(
        FindingKind.ARTIFACT_MISSING,
        "The run has no artifact named " + name + ".",
        names.isEmpty() ? "it has none" : "it has " + String.join(", ", names),
        "Give --artifact the name that the workflow uploads.");
  }

  private static Text unpack(String name, byte[] zip) {
    StringBuilder text = new StringBuilder();
    int room = UNPACKED_LIMIT;
    String problem = null;
    if (!ZipStreams.isZip(zip)) {
      // An upload with "archive: false" comes as the file itself.
      String file = Decoding.text(zip);
      if (!file.isEmpty() && file.indexOf('\0') < 0) {
        return new Text(file, zip.length == HttpExchange.BODY_LIMIT);
      }
    }
    try (ZipArchiveInputStream in = ZipStreams.open(new ByteArrayInputStream(zip))) {
      int entries = 0;
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        byte[] bytes = in.readNBytes(room);
        room -= bytes.length;
        String content = Decoding.text(bytes);
        if (!content.isEmpty() && content.indexOf('\0') < 0) {
          text.append(content).append('\n');
        }
        if (room == 0 || ++entries > ENTRY_LIMIT) {
          return new Text(text.toString(), true);
        }
      }
    } catch (IOException broken) {
      problem = String.valueOf(broken.getMessage());
    }
    if (text.isEmpty()) {
      throw new ForgeException(
          FindingKind.ARTIFACT_UNREADABLE,
          "The artifact " + name + " holds no text file that can be read.",
          problem,
          "Upload the probe's output as a plain text file.");
    }
    return new Text(text.toString(), problem != null);
  }
}
