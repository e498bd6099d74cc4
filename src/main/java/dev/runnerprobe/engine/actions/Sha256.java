package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import okio.Buffer;
import okio.HashingSource;
import okio.Okio;

/** SHA-256 digests of files. */
final class Sha256 {
  private Sha256() {}

  /** The digest of the files' digests, each as its 32 bytes. */
  static String ofFiles(List<Path> files) throws IOException {
    Buffer digests = new Buffer();
    for (Path file : files) {
      Trees.stopIfInterrupted();
      try (HashingSource source = HashingSource.sha256(Okio.source(file))) {
        Okio.buffer(source).readAll(Okio.blackhole());
        digests.write(source.hash());
      }
    }
    return digests.sha256().hex();
  }
}
