package dev.runnerprobe.report;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.runnerprobe.text.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A fleet's state as short text that Markdown leaves alone: JSON, gzipped, in Base64. */
public final class StateCodec {
  public static final int VERSION = 1;

  /** Far above any state that fits in an issue, and far below a heap. */
  private static final int MOST_BYTES = 16 << 20;

  private StateCodec() {}

  public static String encode(FleetState state) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(bytes)) {
      zipped.write(Json.MAPPER.writeValueAsBytes(state.targets()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Null where the text is damaged. White space that an editor added does no harm. */
  public static @Nullable FleetState decode(String text) {
    try (InputStream json =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getMimeDecoder().decode(text)))) {
      Map<String, Snapshot> targets =
          Json.MAPPER.readValue(json.readNBytes(MOST_BYTES), new TypeReference<>() {});
      return targets == null || targets.containsValue(null) ? null : new FleetState(targets);
    } catch (IOException | IllegalArgumentException damaged) {
      return null;
    }
  }
}
