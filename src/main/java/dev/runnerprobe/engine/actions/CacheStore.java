package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import okio.ByteString;

/**
 * Caches that last between runs. An entry is a folder that appears and goes by one rename, so jobs
 * and runs need no lock, and none sees half of one.
 *
 * @param repository keeps one repository's entries from another's
 * @param limit the bytes to keep, over all repositories
 */
record CacheStore(Path folder, String repository, long limit) {
  /** What GitHub gives a repository. */
  static final long LIMIT = 10L << 30;

  private static final String ABOUT = "entry.properties";
  private static final String ARCHIVE = "archive";
  private static final String UNFINISHED = "unfinished-";
  private static final Duration ABANDONED = Duration.ofDays(1);

  /**
   * One saved cache.
   *
   * @param paths as {@link CacheRoots} names them; the files of each are under its index. An entry
   *     of the toolkit has none, but an archive
   */
  record Entry(
      Path folder, String key, Instant saved, FileTime used, long bytes, List<Path> paths) {
    Path files(int index) {
      return folder.resolve(String.valueOf(index));
    }

    Path archive() {
      return folder.resolve(ARCHIVE);
    }
  }

  /** Puts an entry's files in its folder, notes what they are, and returns their bytes. */
  private interface Content {
    long write(Path draft, Properties about) throws IOException;
  }

  /** For each key in turn: the entry with that key, else the newest whose key starts with it. */
  Optional<Entry> find(String version, List<String> keys) throws IOException {
    List<Entry> entries = entries(prefix(version));
    return keys.stream()
        .flatMap(
            key ->
                entries.stream()
                    .filter(entry -> entry.key().startsWith(key))
                    .max(
                        Comparator.comparing((Entry entry) -> entry.key().equals(key))
                            .thenComparing(Entry::saved))
                    .stream())
        .findFirst();
  }

  void markUsed(Entry entry) throws IOException {
    Files.setLastModifiedTime(entry.folder(), FileTime.from(Instant.now()));
  }

  /**
   * Makes an entry, and then room for it.
   *
   * @param paths each path here, with its name from an anchor
   * @return false where the key is taken: an entry never changes
   */
  boolean save(String version, String key, Map<Path, Path> paths) throws IOException {
    return add(version, key, (draft, about) -> copy(paths, draft, about));
  }

  /** As {@link #save}, for one file, which is moved from a {@link #draft}. */
  boolean saveArchive(String version, String key, Path archive) throws IOException {
    return add(
        version, key, (draft, about) -> Files.size(Files.move(archive, draft.resolve(ARCHIVE))));
  }

  boolean has(String version, String key) {
    return read(place(version, key)).isPresent();
  }

  /** An empty folder on the store's disk. One that a killed run leaves is removed after a day. */
  Path draft() throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return Files.createTempDirectory(folder, UNFINISHED);
  }

  private boolean add(String version, String key, Content content) throws IOException {
    if (has(version, key)) {
      return false;
    }
    Path place = place(version, key);
    if (Files.exists(place) && read(place).isEmpty()) {
      remove(place);
    }
    Path draft = draft();
    try {
      fill(draft, key, content);
      try {
        Files.move(draft, place, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException error) {
        if (Files.exists(place)) {
          return false;
        }
        throw error;
      }
    } finally {
      Trees.delete(draft);
    }
    makeRoom();
    return true;
  }

  private long copy(Map<Path, Path> paths, Path draft, Properties about) throws IOException {
    long bytes = 0;
    int index = 0;
    for (Map.Entry<Path, Path> path : paths.entrySet()) {
      if (Trees.real(folder).startsWith(Trees.real(path.getKey()))) {
        bytes += copyAround(path.getKey().toRealPath(), draft.resolve(String.valueOf(index)));
      } else {
        bytes += Trees.copy(path.getKey(), draft.resolve(String.valueOf(index)));
      }
      // A URI keeps a name's bytes in any locale.
      about.setProperty(
          "path." + index++, Path.of("/").resolve(path.getValue()).toUri().toString());
    }
    return bytes;
  }

  private void fill(Path draft, String key, Content content) throws IOException {
    Properties about = new Properties();
    long bytes = content.write(draft, about);
    if (bytes > limit) {
      throw new ActionFailure("it has %d bytes, and the limit is %d".formatted(bytes, limit));
    }
    about.setProperty("key", key);
    about.setProperty("bytes", String.valueOf(bytes));
    about.setProperty("saved", Instant.now().toString());
    try (OutputStream out = Files.newOutputStream(draft.resolve(ABOUT))) {
      about.store(out, null);
    }
  }

  /** A cache of {@code ~/.cache} would otherwise hold this store, and itself without end. */
  private long copyAround(Path from, Path to) throws IOException {
    Path store = folder.toRealPath();
    if (!store.startsWith(from)) {
      return Trees.copy(from, to);
    }
    long bytes = 0;
    Files.createDirectories(to);
    Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
    for (Path child : from.equals(store) ? List.<Path>of() : Trees.children(from)) {
      bytes += copyAround(child, to.resolve(child.getFileName()));
    }
    return bytes;
  }

  /** Drops the entries that went unused the longest, and what a killed run left. */
  private void makeRoom() throws IOException {
    List<Entry> entries = new ArrayList<>(entries(""));
    entries.sort(Comparator.comparing(Entry::used).reversed());
    long bytes = 0;
    for (Entry entry : entries) {
      bytes += entry.bytes();
      if (bytes > limit) {
        remove(entry.folder());
      }
    }
    long before = Instant.now().minus(ABANDONED).toEpochMilli();
    for (Path child : named(UNFINISHED)) {
      if (child.toFile().lastModified() < before) {
        remove(child);
      }
    }
  }

  private void remove(Path entry) throws IOException {
    Path bin = folder.resolve(UNFINISHED + UUID.randomUUID());
    try {
      Files.move(entry, bin, StandardCopyOption.ATOMIC_MOVE);
      Trees.delete(bin);
    } catch (NoSuchFileException gone) {
      // Another run removed it first.
    }
  }

  private Path place(String version, String key) {
    return folder.resolve(prefix(version) + ByteString.encodeUtf8(key).sha256().hex());
  }

  private String prefix(String version) {
    return ByteString.encodeUtf8(repository + "\n" + version).sha256().hex().substring(0, 32) + "-";
  }

  private List<Path> named(String prefix) throws IOException {
    return (Files.isDirectory(folder) ? Trees.children(folder) : List.<Path>of())
        .stream().filter(child -> child.getFileName().toString().startsWith(prefix)).toList();
  }

  private List<Entry> entries(String prefix) throws IOException {
    return named(prefix).stream()
        .filter(child -> !child.getFileName().toString().startsWith(UNFINISHED))
        .flatMap(child -> read(child).stream())
        .toList();
  }

  /** Empty for an entry that is damaged, or has just been removed. */
  private static Optional<Entry> read(Path entry) {
    Properties about = new Properties();
    try (InputStream in = Files.newInputStream(entry.resolve(ABOUT))) {
      about.load(in);
      List<Path> paths = new ArrayList<>();
      while (about.containsKey("path." + paths.size())) {
        Path path = Path.of(URI.create(about.getProperty("path." + paths.size())));
        paths.add(path.subpath(0, path.getNameCount()));
      }
      return Optional.of(
          new Entry(
              entry,
              about.getProperty("key", ""),
              Instant.parse(about.getProperty("saved", "")),
              Files.getLastModifiedTime(entry),
              Long.parseLong(about.getProperty("bytes", "")),
              paths));
    } catch (IOException | IllegalArgumentException | DateTimeException unreadable) {
      return Optional.empty();
    }
  }
}
