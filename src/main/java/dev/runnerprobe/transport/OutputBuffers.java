package dev.runnerprobe.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.facts.TransportKind;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all that targets print, in temporary files once it is large. A capture's text holds only
 * the start. Closing deletes the files.
 */
public final class OutputBuffers implements AutoCloseable {
  /** Keeps nothing, for a script that prints little. */
  public static final OutputBuffers NONE = new OutputBuffers(null);

  private static final int IN_MEMORY = 1 << 20;

  private final @Nullable Path folder;
  private final Map<List<String>, Buffer> byTarget = new ConcurrentHashMap<>();

  public OutputBuffers(@Nullable Path folder) {
    this.folder = folder;
  }

  OutputStream create(TransportKind transport, String target) {
    return folder == null
        ? OutputStream.nullOutputStream()
        : byTarget.computeIfAbsent(List.of(transport.id(), target), key -> new Buffer(folder));
  }

  /** All that an answering target printed. */
  public Reader open(Capture.Answered capture) throws IOException {
    Buffer buffer =
        byTarget.get(List.of(capture.origin().transport().id(), capture.origin().target()));
    if (buffer == null) {
      return new StringReader(capture.text());
    }
    buffer.close();
    if (buffer.failure != null) {
      throw buffer.failure;
    }
    return new InputStreamReader(buffer.file.toInputStream(), UTF_8);
  }

  @Override
  public void close() {
    for (Buffer buffer : byTarget.values()) {
      IOUtils.closeQuietly(buffer);
      FileUtils.deleteQuietly(buffer.file.getFile());
    }
  }

  /** Remembers a failure to write, which the thread that reads the target cannot report. */
  private static final class Buffer extends ProxyOutputStream {
    private final DeferredFileOutputStream file;
    private volatile @Nullable IOException failure;

    Buffer(Path folder) {
      this(
          DeferredFileOutputStream.builder()
              .setThreshold(IN_MEMORY)
              .setPrefix("runnerprobe-")
              .setDirectory(folder)
              .get());
    }

    private Buffer(DeferredFileOutputStream file) {
      super(file);
      this.file = file;
    }

    @Override
    protected void handleIOException(IOException e) {
      failure = e;
    }
  }
}
