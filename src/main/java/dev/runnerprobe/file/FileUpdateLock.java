package dev.runnerprobe.file;

import dev.runnerprobe.text.TimeLimit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two commands from reading and rewriting one file at the same time. The lock is on a second
 * file beside it, since writing replaces the first.
 */
public final class FileUpdateLock {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final long PAUSE_MILLIS = 50;

  private FileUpdateLock() {}

  /**
   * Runs the update under the lock. Where the file system has no locks, or the holder hangs, it
   * runs without one, which loses less than not saving at all.
   */
  public static synchronized <T> T hold(OutputFile file, TimeLimit limit, Supplier<T> update)
      throws InterruptedException {
    Path name = null;
    FileChannel lock = null;
    try {
      Path target = file.target();
      name = target == null ? null : target.resolveSibling("." + target.getFileName() + ".lock");
      lock = name == null ? null : acquire(name, limit.capWithGrace(LONGEST_WAIT));
    } catch (IOException noLock) {
      // Writing the file says what is wrong with its folder.
    }
    try {
      return update.get();
    } finally {
      if (name != null && lock != null) {
        release(name, lock);
      }
    }
  }

  private static @Nullable FileChannel acquire(Path name, Duration wait)
      throws IOException, InterruptedException {
    for (long left = wait.toMillis(); left >= 0; left -= PAUSE_MILLIS) {
      FileChannel channel =
          FileChannel.open(
              name, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
      boolean held = false;
      try {
        held = channel.tryLock() != null && channel.size() == 0;
      } finally {
        if (!held) {
          channel.close();
        }
      }
      if (held) {
        return channel;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    return null;
  }

  /** The byte tells a command that opened the file just before its deletion to start again. */
  private static void release(Path name, FileChannel lock) {
    try (lock) {
      Files.delete(name);
      lock.write(ByteBuffer.allocate(1));
    } catch (IOException leftBehind) {
      // An empty file that nobody has locked is in no one's way.
    }
  }
}
