package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Vendor;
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
      Pattern.compile("/(?:core|xpu|" + String.join("|", Vendor.sdkNames()) + ")-" + VERSION + "$");

  private Sdks() {}

  public static Software software(@Nullable String sdk) {
    return new Software(null, null, sdk, null, null, List.of());
  }

  /** Whether the machine has a folder of this vendor's SDK. */
  public static boolean isPresent(Transcript.Section section, Vendor vendor) {
    Vendor.Sdk sdk = vendor.installedSdk();
    return sdk != null && section.text().contains("folder: " + sdk.folder());
  }

  /**
   * The version in the folder that builds use by default: the one with no version in its path.
   * Without such a folder, the one version that is installed; null if there are several.
   */
  public static @Nullable String version(Transcript.Section section, Vendor vendor) {
    Vendor.Sdk sdk = vendor.installedSdk();
    if (sdk == null || !section.complete()) {
      return null;
    }
    Pattern inFiles = Pattern.compile("(?m)" + sdk.beforeVersion() + VERSION + "(?:[\"' ]|$)");
    Set<String> versions = new HashSet<>();
    for (String part : BlockParser.parts(FOLDER, section.text())) {
      Matcher folder = FOLDER.matcher(part);
      if (folder.lookingAt() && folder.group(1).startsWith(sdk.folder())) {
        String version =
            PrintedValues.either(
                PrintedValues.find(inFiles, part),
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
