package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.NoAnswerException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The program's entry: the process in, an exit code out. */
public final class Main {
  /** An Actions runner follows its interrupt with TERM after 7.5 s. */
  private static final Duration TIME_TO_CANCEL = Duration.ofSeconds(7);

  private static final Duration MOMENT = Duration.ofMillis(200);

  private Main() {}

  public static void main(String[] arguments) {
    prepare();
    Thread command = Thread.currentThread();
    CountDownLatch ended = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(command, ended)));
    CommandContext context = context();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) ->
            context.printError(new NoAnswerException(Failures.unexpected(failure), failure)));
    int exitCode = ExitCode.NO_ANSWER;
    try {
      exitCode = Cli.run(context, arguments);
    } catch (RuntimeException | Error e) {
      exitCode = Failures.failed(e, context);
    } finally {
      ended.countDown();
    }
    System.exit(exitCode);
  }

  /** Settings for the whole JVM. */
  static void prepare() {
    // Numbers must read alike everywhere, and Java formats them for this locale with no data to
    // load.
    Locale.setDefault(Locale.US);
    // This spares each of a workflow's steps the start of Java's helper program. Java 25 deprecates
    // it.
    if (System.getProperty("os.name").equals("Linux") && Runtime.version().feature() < 25) {
      System.setProperty("jdk.lang.Process.launchMechanism", "VFORK");
    }
    // picocli would load these types, of which no flag has any, to offer converters for them.
    System.setProperty("picocli.converters.excludes", "java\\.(?:sql|time)\\..*");
  }

  /** On a signal, gives the command time to cancel its runs. */
  private static void stop(Thread command, CountDownLatch ended) {
    if (ended.getCount() == 0) {
      return;
    }
    command.interrupt();
    try {
      if (!ended.await(MOMENT.toMillis(), TimeUnit.MILLISECONDS) && !waitsForInput(command)) {
        ended.await(TIME_TO_CANCEL.minus(MOMENT).toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(ExitCode.INTERRUPTED);
  }

  /** A read of standard input takes no interrupt, and leaves no run to cancel. */
  private static boolean waitsForInput(Thread command) {
    return Stream.of(command.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(FileInputStream.class.getName()));
  }

  private static CommandContext context() {
    return new CommandContext(
        System.getenv(),
        Path.of("").toAbsolutePath(),
        Clock.systemUTC(),
        System.in,
        new PrintStream(new StandardOutput(), true, UTF_8),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        isTerminal("stdout"),
        isTerminal("stderr"));
  }

  /** Java 17 cannot tell one stream from another, so the launcher says. */
  private static boolean isTerminal(String stream) {
    return Boolean.getBoolean("runnerprobe." + stream + ".tty");
  }

  /** A reader that has seen enough, as {@code head} has, is not a failure to write. */
  private static final class StandardOutput extends FileOutputStream {
    StandardOutput() {
      super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      try {
        super.write(bytes, from, count);
      } catch (IOException e) {
        if (!"Broken pipe".equals(e.getMessage())) {
          throw e;
        }
      }
    }
  }
}
