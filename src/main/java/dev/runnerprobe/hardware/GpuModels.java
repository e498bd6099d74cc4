package dev.runnerprobe.hardware;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a GPU's name tells. Names match by whole words, so A10 is not A100 and H20 is not H200. */
public final class GpuModels {
  private static final Set<String> BRANDS =
      Set.of("NVIDIA", "GEFORCE", "TESLA", "GRID", "JETSON", "AMD", "INSTINCT", "RADEON");
  private static final Pattern SEPARATORS = Pattern.compile("[^A-Z0-9]+");
  private static final Pattern CONSUMER = Pattern.compile("(?i)geforce|titan");
  private static final Map<String, Boolean> IS_CONSUMER = new ConcurrentHashMap<>();
  private static final Pattern ARM_ONLY = Pattern.compile("(GH200|GB\\d+|T4G) .*");
  private static final Version GB10 = Version.of("12.1");
  private static final Version AMPERE = Version.of("8.0");

  /** The targets that ROCm/TheRock lists as integrated GPUs. */
  private static final Pattern INTEGRATED = Pattern.compile("gfx(?:90c|103[356]|1103|115[0-3])");

  private static final Models NVIDIA = new Models("nvidia-gpus.txt", 2);
  private static final Models AMD = new Models("amd-gpus.txt", 1);

  private static final Set<String> MODEL_WORDS =
      Stream.concat(NVIDIA.all.stream(), AMD.all.stream())
          .flatMap(model -> Stream.of(model.words.split(" ")))
          .collect(toSet());

  /** The product line, which decides whether cuda-compat may be used. */
  public enum Kind {
    CONSUMER,
    WORKSTATION,
    DATACENTRE,
    JETSON,
    UNKNOWN
  }

  /** Each of the words ends with a space, so that a prefix of the text is a prefix of the words. */
  private record Model(String words, DataTable.Row row) {}

  /** A table, and the rows that each name has matched: a fleet repeats a few names very often. */
  private record Models(List<Model> all, Map<String, List<DataTable.Row>> byName) {
    Models(String table, int namesColumn) {
      this(models(table, namesColumn), new ConcurrentHashMap<>());
    }
  }

  private GpuModels() {}

  /** An NVIDIA GPU's capability as the input states it, else as its name tells; else null. */
  public static @Nullable Version capability(Gpu gpu) {
    return gpu.computeCapability() != null
        ? gpu.computeCapability()
        : Version.parse(agreed(NVIDIA, gpu, 0));
  }

  /** An AMD GPU's target as the input states it, else as its name tells; else null. */
  public static @Nullable String gfx(Gpu gpu) {
    return gpu.gfx() != null ? gpu.gfx() : agreed(AMD, gpu, 0);
  }

  public static Kind kind(Gpu gpu) {
    if (IS_CONSUMER.computeIfAbsent(gpu.title(), name -> CONSUMER.matcher(name).find())) {
      return Kind.CONSUMER;
    }
    if (gpu.title().contains("(nvgpu)") || CudaTarget.isJetson(gpu.computeCapability())) {
      return Kind.JETSON;
    }
    String kind = agreed(NVIDIA, gpu, 1);
    return kind == null ? Kind.UNKNOWN : Kind.valueOf(kind.toUpperCase(Locale.ROOT));
  }

  /** Whether the GPU only ever comes with an Arm processor. */
  public static boolean impliesArm(Gpu gpu) {
    return kind(gpu) == Kind.JETSON
        || GB10.equals(gpu.computeCapability())
        || ARM_ONLY.matcher(words(gpu.title())).matches();
  }

  /** Whether Arm servers and workstations come with it too: from Ampere on, all but GeForce. */
  public static boolean isSoldWithArm(Gpu gpu) {
    Version capability = capability(gpu);
    return capability != null && capability.atLeast(AMPERE) && kind(gpu) != Kind.CONSUMER;
  }

  /** Leaves out a processor's own graphics and a DGX Station's display GPU, if others remain. */
  public static List<Gpu> forCompute(List<Gpu> gpus) {
    List<Gpu> cards =
        gpus.stream().filter(gpu -> !isDisplayOnly(gpu)).filter(gpu -> !isIntegrated(gpu)).toList();
    return cards.isEmpty() ? gpus : cards;
  }

  /** As {@link #forCompute}, of the machine's GPUs {@link #withoutRepeats}. */
  public static List<Gpu> computeModels(Machine machine) {
    return forCompute(withoutRepeats(machine.gpusSeen()));
  }

  /** Whether it is a DGX Station's display GPU. */
  public static boolean isDisplayOnly(Gpu gpu) {
    return gpu.title().contains("DGX Display");
  }

  /** Whether it is the graphics of an AMD processor. */
  public static boolean isIntegrated(Gpu gpu) {
    String gfx = gfx(gpu);
    return gfx != null && INTEGRATED.matcher(gfx).matches();
  }

  /** Without each GPU that is of the same model as the one before it. */
  public static List<Gpu> withoutRepeats(List<Gpu> gpus) {
    List<Gpu> models = new ArrayList<>(1);
    for (Gpu gpu : gpus) {
      if (models.isEmpty() || !isSameModel(models.get(models.size() - 1), gpu)) {
        models.add(gpu);
      }
    }
    return models;
  }

  private static boolean isSameModel(Gpu one, Gpu other) {
    return one.title().equals(other.title())
        && Objects.equals(one.computeCapability(), other.computeCapability())
        && Objects.equals(one.gfx(), other.gfx());
  }

  /** Whether an upper-case word, such as H100 or 4090, is part of a known model's name. */
  public static boolean isModelWord(String word) {
    return MODEL_WORDS.contains(word);
  }

  /** Upper-case words without brands, each followed by a space. */
  public static String words(String name) {
    StringBuilder words = new StringBuilder();
    for (String word : SEPARATORS.split(name.toUpperCase(Locale.ROOT))) {
      if (!word.isEmpty() && !BRANDS.contains(word)) {
        words.append(word).append(' ');
      }
    }
    return words.toString();
  }

  /** The cell on which all models that the name could represent agree. */
  private static @Nullable String agreed(Models models, Gpu gpu, int column) {
    String cell = null;
    for (DataTable.Row row :
        models.byName.computeIfAbsent(
            requireNonNullElse(gpu.name(), ""), name -> matching(models.all, name))) {
      if (cell != null && !cell.equals(row.text(column))) {
        return null;
      }
      cell = row.text(column);
    }
    return cell;
  }

  private static List<DataTable.Row> matching(List<Model> models, String name) {
    boolean cut = name.endsWith("...");
    String words = cut && !name.endsWith(" ...") ? words(name).stripTrailing() : words(name);
    Optional<Model> longest =
        models.stream()
            .filter(model -> words.startsWith(model.words))
            .max(Comparator.comparingInt(model -> model.words.length()));
    return Stream.concat(
            longest.stream(), models.stream().filter(model -> cut && model.words.startsWith(words)))
        .map(Model::row)
        .toList();
  }

  private static List<Model> models(String table, int namesColumn) {
    List<Model> models = new ArrayList<>();
    for (DataTable.Row row : DataTable.read(table, Function.identity())) {
      for (String name : row.text(namesColumn).split(",")) {
        models.add(new Model(words(name), row));
      }
    }
    return List.copyOf(models);
  }
}
