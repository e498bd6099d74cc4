package dev.runnerprobe.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the amounts in the message that PyTorch gives when a GPU is out of memory. */
final class TorchMemory {
  /** Below this share of the GPU, the job might have fitted but for other processes. */
  private static final double NEARLY_ALL = 0.9;

  private static final List<String> UNITS = List.of("bytes", "KiB", "MiB", "GiB");
  private static final Pattern ASKED = amount("Tried to allocate #");
  private static final Pattern TOTAL =
      amount("(?:total capaci?ty of |; )#(?: of which| total capacity)");
  private static final Pattern HELD = amount("# (?:is allocated by PyTorch|already allocated)");

  private static final Pattern OTHER_PROCESS =
      Pattern.compile("Process \\d+ has .* this process has");

  private TorchMemory() {}

  /** Whether what the process held and asked for would nearly fill even an empty GPU. */
  static boolean isOwn(String message) {
    double total = bytes(TOTAL, message);
    return total > 0 && bytes(HELD, message) + bytes(ASKED, message) >= total * NEARLY_ALL;
  }

  /** Whether it names other processes, and this one held and asked for under half of the GPU. */
  static boolean isOthers(String message) {
    return OTHER_PROCESS.matcher(message).find()
        && bytes(HELD, message) + bytes(ASKED, message) < bytes(TOTAL, message) / 2;
  }

  /** The message without the advice that ends every one; empty for any other text. */
  static Optional<String> amounts(String message) {
    Matcher asked = ASKED.matcher(message);
    int advice = asked.find() ? message.indexOf(" If reserved ", asked.end()) : -1;
    return advice < 0 ? Optional.empty() : Optional.of(message.substring(0, advice));
  }

  /** Zero where the message does not give it. */
  private static double bytes(Pattern amount, String message) {
    Matcher found = amount.matcher(message);
    return found.find()
        ? Double.parseDouble(found.group(1)) * Math.pow(1024, UNITS.indexOf(found.group(2)))
        : 0;
  }

  private static Pattern amount(String form) {
    return Pattern.compile(
        form.replace("#", "(\\d+(?:\\.\\d+)?) (" + String.join("|", UNITS) + ")"));
  }
}
