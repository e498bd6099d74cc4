package dev.runnerprobe.parse.draft;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** GPU names, which tools cut short and spell a little differently. */
public final class GpuNames {
  private static final String DOTS = "...";
  private static final String UNREADABLE = "ERR!";
  private static final int LONGEST = 100;
  private static final Pattern NO_NAME =
      Pattern.compile("\\[.*\\]|N/A|Unknown Error|GPU is lost|GPU requires reset");

  /** Before driver 465 a name did not begin with the maker's. */
  private static final Pattern NVIDIA =
      Pattern.compile(
          "(?:NVIDIA|Tesla|GeForce|Quadro|GRID|TITAN|NVS|RTX|CMP|Orin|Xavier|Graphics Device"
              + "|A(?:100|800|10|16|30|40)|P10\\d)(?:[ -].*|G)?");

  /** A sentence about NVIDIA has such a word, and a name has not. */
  private static final Pattern PROSE = Pattern.compile(" (?!with )[a-z]{2}|[,:;=]");

  private GpuNames() {}

  /** The name as printed; null if it is masked, broken over lines or a stand-in. */
  public static @Nullable String of(@Nullable String printed) {
    String name = requireNonNullElse(printed, "").strip();
    boolean damaged = name.contains("***") || name.contains("\n") || name.length() > LONGEST;
    return name.isEmpty() || damaged || NO_NAME.matcher(name).matches() ? null : name;
  }

  public static boolean looksNvidia(@Nullable String name) {
    return name != null && NVIDIA.matcher(name).matches() && !PROSE.matcher(name).find();
  }

  static boolean agree(@Nullable String one, @Nullable String other) {
    if (one == null || other == null || one.equals(UNREADABLE) || other.equals(UNREADABLE)) {
      return true;
    }
    return stem(one).equals(stem(other))
        || AmdGpus.namesAgree(one, other)
        || (one.endsWith(DOTS) && stem(other).startsWith(stem(one)))
        || (other.endsWith(DOTS) && stem(one).startsWith(stem(other)));
  }

  /** Of two names that agree, the one that says more. */
  static @Nullable String fuller(@Nullable String first, @Nullable String second) {
    if (first == null || second == null || first.equals(UNREADABLE)) {
      return PrintedValues.either(second, first);
    }
    boolean better = first.endsWith(DOTS) || first.contains(" MIG ");
    return better && !second.equals(UNREADABLE) && stem(second).length() >= stem(first).length()
        ? second
        : first;
  }

  /** CUDA names a MIG instance after its GPU, with the instance's size at the end. */
  private static String stem(String name) {
    int mig = name.indexOf(" MIG ");
    String model = mig < 0 ? name : name.substring(0, mig);
    return model.replace("NVIDIA ", "").replace(DOTS, "").replace(" ", "").toLowerCase(Locale.ROOT);
  }
}
