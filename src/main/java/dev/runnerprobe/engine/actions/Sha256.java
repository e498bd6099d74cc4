package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import okio.Buffer;
import okio.ByteString;
import okio.HashingSource;
import okio.Okio;

/** SHA-256 digests of files. */
final class Sha256 {
  private Sha256() {}

  static ByteString of(Path file) throws IOException {
    try (HashingSource source = HashingSource.sha256(Okio.source(file))) {
      Okio.buffer(source).readAll(Okio.blackhole());
      return source.hash();
    }
  }

  /** The digest of the files' digests, each as its 32 bytes. */
  static String ofFiles(List<Path> files) throws IOException {
    Buffer digests = new Buffer();
    for (Path file : files) {
      Trees.stopIfInterrupted();
      digests.write(of(file));
    }
    return digests.sha256().hex();
  }
}
