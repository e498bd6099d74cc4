package dev.runnerprobe.audit;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.ArchList;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.workflow.shell.Script;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the commands that install or compile, and what they say of the build themselves. */
final class Installs {
  private static final Pattern INSTALLS =
      Pattern.compile(
          "(?<![\\w-])(?:pip[\\d.]* (?:-\\S+ )*(?:install|sync)|uv (?:sync|run)|poetry (?:install|sync)"
              + "|(?:conda|mamba|micromamba) (?:env|create|install)|pixi (?:install|run))\\b");
  private static final Pattern COMPILES =
      Pattern.compile(
          "(?<![\\w-])(?:pip[\\d.]* (?:install|wheel) (?:\\S+ )*?(?:\\.|-e |--no-build-isolation)"
              + "|uv (?:sync|build)|setup\\.py|-m build|cmake |make\\b)");
  private static final Pattern TESTS =
      Pattern.compile("(?i)(?<![a-z])(?:(?:py|c|unit)?tests?|bench(?:marks?)?)(?![a-z])");
  private static final Pattern HANDLES_FILES =
      Pattern.compile(
          "(?:sudo )?(?:cmake|ninja|ls|cp|mv|rm|ln|cd|pushd|mkdir|chmod|chown|find|cat|tar|zip|unzip|rsync|scp) ");
  private static final Pattern REPLACES =
      Pattern.compile(
          "pip.* (?:uninstall|-U|--upgrade|--force-reinstall|--reinstall|--no-binary)\\b");
  private static final Pattern INDEX =
      Pattern.compile("(?:-i|--(?:extra-)?index(?:-url)?)[= ](http\\S+)");
  private static final Pattern EXTRAS =
      Pattern.compile("(?:--extras?|--group|-E)[= ](\\S+)|(?<!\\S)\\.\\[([^]]+)]");
  private static final Pattern CUDA_MAJOR = Pattern.compile("cu(?:da)?(1\\d)");
  private static final Pattern NAMES_BUILD =
      Pattern.compile(
          "(?i)cu(?:da)?-?\\d|\\+[a-z]|rocm|xpu|cuda-?(?:version|toolkit)|pytorch-cuda");
  private static final Pattern ARCH_OPTION =
      Pattern.compile("(?s)(?:.*-D|(?=CMAKE_))(\\w+)(?::\\w+)?=(\\S*).*");
  private static final List<String> ARCH_LISTS =
      List.of(
          "CMAKE_CUDA_ARCHITECTURES",
          "CUDAARCHS",
          "TORCH_CUDA_ARCH_LIST",
          "CMAKE_HIP_ARCHITECTURES",
          "GPU_TARGETS",
          "AMDGPU_TARGETS",
          "PYTORCH_ROCM_ARCH");

  private Installs() {}

  static boolean installs(String line) {
    return INSTALLS.matcher(line).find();
  }

  static boolean runsTests(String line) {
    return TESTS.matcher(line).find()
        && !HANDLES_FILES.matcher(line).lookingAt()
        && (line.matches("(?s)(?:uv|pixi) run .*") || !installs(line))
        && !ProfileWords.onlyMentions(line);
  }

  /** Whether it leaves the choice of a build to the package's default, as {@code torch} does. */
  static boolean takesDefault(ProfileDefinition build) {
    List<String> pins = build.pins();
    return !pins.isEmpty()
        && build.image() == null
        && pins.stream().noneMatch(pin -> pin.startsWith("--") && NAMES_BUILD.matcher(pin).find())
        && !NAMES_BUILD.matcher(pins.get(0)).find();
  }

  /** Whether a command takes away the release of this package that an earlier one installed. */
  static boolean replaces(String line, String name) {
    List<String> words = List.of(line.split(" "));
    return (REPLACES.matcher(line).find() && words.contains(name))
        || (installs(line)
            && words.stream()
                .anyMatch(word -> word.matches("(?:.*/)?\\Q" + name + "\\E[-*].*whl")));
  }

  /** The one index whose address names a build, such as {@code https://example.com/whl/cu129}. */
  static Optional<SentBuild> byIndex(String line) {
    List<String> named =
        INDEX
            .matcher(line)
            .results()
            .map(option -> option.group(1).replaceFirst("//[^/]*@", "//"))
            .filter(address -> Script.isKnown(address) && ProfileWords.stack(address) != null)
            .toList();
    return named.stream().filter(any -> named.size() == 1).findFirst().map(SentBuild::ofSpec);
  }

  /** The one extra whose name is a build's, as in {@code uv sync --extra cu130}. */
  static Optional<SentBuild> byExtra(String line) {
    List<SentBuild> named =
        EXTRAS
            .matcher(line)
            .results()
            .flatMap(
                extras -> Stream.of(extras.group(extras.group(1) == null ? 2 : 1).split(", *")))
            .distinct()
            .flatMap(extra -> ofExtra(extra).stream())
            .toList();
    return named.stream().filter(any -> named.size() == 1).findFirst();
  }

  private static Optional<SentBuild> ofExtra(String extra) {
    Matcher major = CUDA_MAJOR.matcher(extra);
    if (major.matches()) {
      int number = Integer.parseInt(major.group(1));
      String range = "cuda-version>=%s,<%s".formatted(number, number + 1);
      return Optional.of(SentBuild.of(extra, Vendor.NVIDIA.id(), List.of(range), List.of()));
    }
    return Optional.of(extra).filter(ProfileWords::isName).map(SentBuild::ofSpec);
  }

  /** The GPU targets that a command compiles for. */
  static Optional<SentBuild> archs(Script.Command command, String line) {
    if (!COMPILES.matcher(line).find()) {
      return Optional.empty();
    }
    Map<String, String> lists = new HashMap<>(command.state().variables());
    command.words().stream()
        .map(ARCH_OPTION::matcher)
        .filter(Matcher::matches)
        .forEach(option -> lists.put(option.group(1), option.group(2)));
    // Which of two lists a build reads is not known, unless it is CMake's own.
    List<String> given =
        ARCH_LISTS.stream()
            .filter(lists::containsKey)
            .filter(key -> !line.startsWith("cmake ") || !key.contains("TORCH"))
            .toList();
    return given.stream()
        .filter(key -> given.size() == 1 || (line.startsWith("cmake ") && key.equals(given.get(0))))
        .findFirst()
        .flatMap(key -> ofArchs(key, lists.getOrDefault(key, "").strip()));
  }

  /** Whether this is what reports call a build that {@link #archs} found. */
  static boolean isArchList(String shown) {
    return ARCH_LISTS.stream().anyMatch(key -> shown.startsWith(key + "="));
  }

  private static Optional<SentBuild> ofArchs(String key, String list) {
    List<String> words = List.of(list.split("[;, ]+"));
    Vendor vendor = key.contains("CUDA") ? Vendor.NVIDIA : Vendor.AMD;
    return words.stream().allMatch(ArchList::isTarget) && ArchList.isExplicit(words)
        ? Optional.of(SentBuild.of(key + "=" + list, vendor.id(), List.of(), words))
        : Optional.empty();
  }
}
