package dev.runnerprobe.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.text.Decoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The transcript of a real, healthy H100, to be changed one fact at a time. */
public final class ProbeLog {
  private static final Pattern QUERY =
      Pattern.compile("== section nvidia-query (\\S+)\n((?:\\| .*\n)+)");

  private final String text;

  private ProbeLog(String text) {
    this.text = text;
  }

  public static ProbeLog h100() {
    return real("h100-pass");
  }

  public static ProbeLog real(String name) {
    return new ProbeLog(Decoding.resource(ProbeLog.class, "/transcripts/" + name + ".txt"));
  }

  /** Another model and driver, with no nvcc, cuda-compat or canary. */
  public static ProbeLog nvidia(String name, String capability, String driver, String cuda) {
    return h100()
        .section(
            "nvidia-smi",
            "| NVIDIA-SMI %s   Driver Version: %1$s   CUDA Version: %s |".formatted(driver, cuda))
        .section(
            "nvidia-driver",
            "kernel-module: " + driver,
            "libcuda: /usr/lib/libcuda.so.1",
            "visible-devices: all")
        .section("nvidia-list", "GPU 0: " + name)
        .section("canary", "not-run reason=switched-off")
        .without("nvcc")
        .field("name", name)
        .field("driver_version", driver)
        .field("compute_cap", capability);
  }

  /** A machine with no accelerator. */
  public static ProbeLog cpu() {
    ProbeLog plain =
        h100()
            .section("pci")
            .section("devices")
            .section("nvidia-driver", "libcuda: none", "visible-devices: all")
            .section("canary", "not-run reason=no-libcuda");
    for (String name :
        List.of(
            "nvidia-query",
            "nvidia-list",
            "nvidia-apps",
            "nvlink-status",
            "xid",
            "container-runtime",
            "nvcc")) {
      plain = plain.without(name);
    }
    return plain.ended("nvidia-smi", "missing");
  }

  /** Sets a field of every GPU in the queries. */
  public ProbeLog field(String name, String value) {
    assertThat(text).containsPattern("[ ,]" + Pattern.quote(name) + "[,\n]");
    return eachQuery(
        (fields, row) -> {
          if (fields.contains(name)) {
            row.set(fields.indexOf(name), value);
          }
          return List.of(row);
        });
  }

  /** Adds a second GPU, like the first but for these fields. */
  public ProbeLog secondGpu(Map<String, String> changes) {
    Map<String, String> all = new HashMap<>(changes);
    all.putAll(Map.of("index", "1", "pci.bus_id", "00000000:00:07.0"));
    return eachQuery(
            (fields, row) ->
                List.of(
                    row,
                    IntStream.range(0, row.size())
                        .mapToObj(i -> all.getOrDefault(fields.get(i), row.get(i)))
                        .toList()))
        .without("nvidia-list")
        .withoutTableRows();
  }

  /** Leaves the table's banner alone, so that the queries alone tell of the GPUs. */
  public ProbeLog withoutTableRows() {
    Matcher banner = Pattern.compile("\\| NVIDIA-SMI.*").matcher(text);
    assertThat(banner.find()).isTrue();
    return section("nvidia-smi", banner.group());
  }

  /** Replaces or adds a section. */
  public ProbeLog section(String name, String... lines) {
    return ended(name, "0", lines);
  }

  public ProbeLog ended(String name, String status, String... lines) {
    String section =
        "== section "
            + name
            + "\n"
            + Stream.of(lines).map(line -> "| " + line + "\n").collect(joining())
            + "== status "
            + status
            + "\n";
    Matcher old = pattern(name).matcher(text);
    return new ProbeLog(
        old.find()
            ? old.replaceFirst(Matcher.quoteReplacement(section))
            : text.replace("runnerprobe-end", section + "runnerprobe-end"));
  }

  public ProbeLog without(String name) {
    return new ProbeLog(pattern(name).matcher(text).replaceAll(""));
  }

  public ProbeLog replace(String old, String replacement) {
    assertThat(text).contains(old);
    return new ProbeLog(text.replace(old, replacement));
  }

  private static Pattern pattern(String section) {
    return Pattern.compile("== section " + section + "( .*)?\n(\\|.*\n)*== status .*\n");
  }

  private ProbeLog eachQuery(BiFunction<List<String>, List<String>, List<List<String>>> change) {
    return new ProbeLog(
        QUERY
            .matcher(text)
            .replaceAll(
                query -> {
                  List<String> fields = List.of(query.group(1).split(","));
                  String rows =
                      query
                          .group(2)
                          .lines()
                          .flatMap(
                              line ->
                                  change
                                      .apply(
                                          fields,
                                          new ArrayList<>(List.of(line.substring(2).split(", "))))
                                      .stream())
                          .map(row -> "| " + String.join(", ", row) + "\n")
                          .collect(joining());
                  return Matcher.quoteReplacement(
                      "== section nvidia-query " + query.group(1) + "\n" + rows);
                }));
  }

  @Override
  public String toString() {
    return text;
  }
}
