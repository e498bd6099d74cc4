package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.parse.draft.AmdGpus;
import dev.runnerprobe.parse.draft.BlockParser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.Transcript;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The transcript's {@code sdk} section: each SDK's folder, and lines of its version files. */
public final class Sdks {
  private static final String VERSION = "(\\d{1,4}\\.\\d{1,4}[\\w.-]{0,30})";
  private static final Pattern FOLDER = Pattern.compile("(?m)^folder: (\\S+) -> (.*)$");
  private static final Pattern IN_FOLDER_NAME =
      Pattern.compile("/(?:rocm|core|cann|dtk|maca|musa|corex|neuware|xpu)-" + VERSION + "$");

  /** The files are those of the probe's {@code sdks}. Other versions in them are of parts. */
  private static final List<Sdk> ALL =
      List.of(
          sdk(Machine.AMD, "/opt/rocm", "^file: \\.info/version\\n"),
          sdk(VendorTableLayout.ASCEND, "/usr/local/Ascend/", "^version="),
          sdk("cambricon", "/usr/local/neuware", "^Neuware Version "),
          sdk("enflame", "/opt/tops", "^topsruntime "),
          sdk(AmdGpus.HYGON, "/opt/dtk", "^file: \\.info/rocm_version\\n"),
          sdk("iluvatar", "/usr/local/corex", "CoreX SDK "),
          sdk("kunlunxin", "/usr/local/xpu", "^file: version\\.txt\\n"),
          sdk("metax", "/opt/maca", "^file: [Vv]ersion\\.txt\\n(?:[\\w ]*: ?)?"),
          sdk("mthreads", "/usr/local/musa", "\"(?i:musa_toolkits)\": ?\\{\\s?\"version\": ?\""),
          sdk("thead", "/usr/local/PPU_SDK", "^version: ?[\"']?"));

  private record Sdk(String vendor, String folder, Pattern version) {}

  private Sdks() {}

  private static Sdk sdk(String vendor, String folder, String before) {
    return new Sdk(vendor, folder, Pattern.compile("(?m)" + before + VERSION + "(?:[\"' ]|$)"));
  }

  public static Software software(@Nullable String sdk) {
    return new Software(null, null, sdk, null, null, List.of());
  }

  /** Whether the machine has a folder of this vendor's SDK. */
  public static boolean isPresent(Transcript.Section section, String vendor) {
    return ALL.stream()
        .anyMatch(
            sdk ->
                sdk.vendor().equals(vendor) && section.text().contains("folder: " + sdk.folder()));
  }

  /**
   * The version in the folder that builds use by default: the one with no version in its path.
   * Without such a folder, the one version that is installed; null if there are several.
   */
  public static @Nullable String version(Transcript.Section section, String vendor) {
    Sdk sdk = ALL.stream().filter(one -> one.vendor().equals(vendor)).findFirst().orElse(null);
    if (sdk == null || !section.complete()) {
      return null;
    }
    Set<String> versions = new HashSet<>();
    for (String part : BlockParser.parts(FOLDER, section.text())) {
      Matcher folder = FOLDER.matcher(part);
      if (folder.lookingAt() && folder.group(1).startsWith(sdk.folder())) {
        String version =
            PrintedValues.either(
                PrintedValues.find(sdk.version(), part),
                PrintedValues.find(IN_FOLDER_NAME, folder.group(2)));
        if (version != null && !IN_FOLDER_NAME.matcher(folder.group(1)).find()) {
          return version;
        }
        Optional.ofNullable(version).ifPresent(versions::add);
      }
    }
    return versions.size() == 1 ? versions.iterator().next() : null;
  }
}
