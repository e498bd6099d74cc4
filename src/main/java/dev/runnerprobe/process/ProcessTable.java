package dev.runnerprobe.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The processes that Linux lists under {@code /proc}, of those that started after this was made.
 * Elsewhere it is empty.
 */
public final class ProcessTable {
  /** In hundredths of a second: too short for process numbers to come round. */
  private static final int ELDERS_LAST = 200;

  private static final int ENVIRONMENT_LIMIT = 4 << 20;

  private final long born = now();

  /**
   * A large machine has thousands of older processes, which need not be read for each of many short
   * jobs.
   */
  private final Set<String> elders = new HashSet<>();

  private long eldersSince;

  /** A live process. It started so many hundredths of a second after the machine. */
  record Row(long pid, long session, long started) {
    /** Null where it has no such variable, or is another user's. */
    @Nullable String variable(String name) {
      String all = "\0" + read(pid + "/environ", ENVIRONMENT_LIMIT) + "\0";
      int at = all.indexOf("\0" + name + "=");
      return at < 0 ? null : all.substring(at + name.length() + 2, all.indexOf('\0', at + 1));
    }
  }

  synchronized List<Row> rows() {
    long now = now();
    if (now - eldersSince > ELDERS_LAST) {
      elders.clear();
      eldersSince = now;
    }
    List<Row> rows = new ArrayList<>();
    for (String pid : requireNonNullElse(new File("/proc").list(), new String[0])) {
      String stat =
          Character.isDigit(pid.charAt(0)) && !elders.contains(pid)
              ? read(pid + "/stat", 1024)
              : "";
      // The fields follow the program's name, which may hold anything: see proc_pid_stat(5).
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", 22);
      if (fields.length == 22 && Long.parseLong(fields[20]) < born) {
        elders.add(pid);
      } else if (fields.length == 22 && !fields[1].equals("Z")) {
        rows.add(
            new Row(Long.parseLong(pid), Long.parseLong(fields[4]), Long.parseLong(fields[20])));
      }
    }
    return rows;
  }

  /** The time as {@link Row#started} counts it; zero where it is not known. */
  static long now() {
    String uptime = read("uptime", 64);
    int end = uptime.indexOf(' ');
    return end < 0 ? 0 : Long.parseLong(uptime.substring(0, end).replace(".", ""));
  }

  private static String read(String name, int limit) {
    try (InputStream file = new FileInputStream("/proc/" + name)) {
      return new String(file.readNBytes(limit), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
