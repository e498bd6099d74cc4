package dev.runnerprobe.engine.git;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import okio.ByteString;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The fetched commits, which last between runs. An entry appears and goes by one rename, so runs
 * need no lock. A file for each ref says where that last led.
 */
record CommitCache(Path folder) {
  private static final String UNFINISHED = "unfinished-";
  private static final String ONE_COMMIT = "-1.git";
  private static final Duration KEPT = Duration.ofDays(90);

  /** An entry with history can be as large as its repository, and each new commit makes another. */
  private static final Duration KEPT_WITH_HISTORY = Duration.ofDays(7);

  /** Fills an empty folder with a bare repository, and returns the commit that it was made for. */
  interface Filling {
    String into(Path draft) throws IOException, InterruptedException;
  }

  /** Where the ref led when it was last fetched; null where it never was. */
  @Nullable CachedCommit last(RemoteRef wanted) {
    try {
      String[] words = Files.readString(refFile(wanted)).split(" ", 2);
      return find(wanted, words[0], words.length > 1 ? words[1] : "");
    } catch (IOException never) {
      return wanted.isCommitId() ? find(wanted, wanted.ref().toLowerCase(Locale.ROOT), "") : null;
    }
  }

  @Nullable CachedCommit find(RemoteRef wanted, String id, String ref) {
    Path entry = entry(wanted, id);
    return Files.isRegularFile(entry.resolve("HEAD")) ? new CachedCommit(id, ref, entry) : null;
  }

  CachedCommit add(RemoteRef wanted, String ref, Filling filling)
      throws IOException, InterruptedException {
    Path draft = Files.createTempDirectory(made(), UNFINISHED);
    try {
      String id = filling.into(draft);
      Path entry = entry(wanted, id);
      if (find(wanted, id, ref) == null) {
        remove(entry);
      }
      if (!draft.toFile().renameTo(entry.toFile()) && !Files.exists(entry)) {
        throw new IOException(entry + " cannot be written");
      }
      removeUnused();
      return new CachedCommit(id, ref, entry);
    } finally {
      FileUtils.deleteQuietly(draft.toFile());
    }
  }

  void remember(RemoteRef wanted, CachedCommit commit) throws IOException {
    Path draft = Files.createTempFile(folder, UNFINISHED, "");
    Files.writeString(draft, commit.id() + " " + commit.ref());
    Files.move(draft, refFile(wanted), StandardCopyOption.ATOMIC_MOVE);
  }

  /** A cache that cannot be written can still be read. */
  void markUsed(RemoteRef wanted, CachedCommit commit) {
    Stream.of(refFile(wanted), commit.repository())
        .forEach(path -> path.toFile().setLastModified(System.currentTimeMillis()));
  }

  /** Private repositories are kept here too. */
  Path made() throws IOException {
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private void removeUnused() {
    for (File each : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      Duration kept =
          each.isFile() || each.getName().endsWith(ONE_COMMIT) ? KEPT : KEPT_WITH_HISTORY;
      if (each.lastModified() < System.currentTimeMillis() - kept.toMillis()) {
        remove(each.toPath());
      }
    }
  }

  private void remove(Path entry) {
    File bin = folder.resolve(UNFINISHED + UUID.randomUUID()).toFile();
    if (entry.toFile().renameTo(bin)) {
      FileUtils.deleteQuietly(bin);
    }
  }

  private Path entry(RemoteRef wanted, String id) {
    RemoteRef.History history = wanted.taken();
    return folder.resolve(
        prefix(wanted) + id + "-" + history.depth() + (history.tags() ? "-tags" : "") + ".git");
  }

  private Path refFile(RemoteRef wanted) {
    return folder.resolve(
        prefix(wanted)
            + digest(
                wanted.candidates() + " " + wanted.taken().depth() + " " + wanted.taken().tags())
            + ".ref");
  }

  /** As on a forge, the case of a repository's name does not count. */
  private static String prefix(RemoteRef wanted) {
    return (wanted.repository().replace('/', '-')
            + "-"
            + digest(wanted.url().toLowerCase(Locale.ROOT))
            + "-")
        .toLowerCase(Locale.ROOT);
  }

  private static String digest(String text) {
    return ByteString.encodeUtf8(text).sha256().hex().substring(0, 24);
  }
}
