package dev.runnerprobe.parse;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The ways in which people and CI systems change a tool's output. */
final class Pastes {
  /** After these, everything must still be read. */
  static final Map<String, UnaryOperator<String>> HARMLESS = new TreeMap<>();

  static {
    HARMLESS.put("fence", text -> "It fails here:\n\n```text\n" + text + "```\n\nAny idea why?\n");
    HARMLESS.put("prose", text -> "Our runner says\n" + text + "\nThanks, and see you\n");
    HARMLESS.put("crlf", text -> text.replace("\n", "\r\n"));
    HARMLESS.put("cr", text -> text.replace("\n", "\r"));
    HARMLESS.put("double-spaced", text -> text.replace("\n", "\n\n"));
    HARMLESS.put("collapsed", text -> text.replaceAll("[ \\t]+", " "));
    HARMLESS.put("no-break spaces", text -> text.replace(' ', '\u00a0'));
    HARMLESS.put("twice", text -> text + "\n" + text);
    HARMLESS.put("colour", text -> text.replaceAll("(?m)^(.+)$", "\u001b[32m$1\u001b[0m"));
    for (String prefix :
        List.of(
            "> ",
            "> > ",
            "    ",
            "2026-03-03T08:15:42.1234567Z ",
            "probe (h100)\tProbe this machine\t2026-03-03T08:15:42.1234567Z ",
            "2026-03-03T08:15:42.123456Z 01O ",
            "2026-03-03T08:15:42.123456789+01:00 stdout F ",
            "Mar 03 08:15:42 gpu-7 bash[4711]: ",
            "mar  3 08:15:42 gpu-7 run.sh[4711]: ",
            "[2026-03-03T08:15:42.123Z] ",
            "[08:15:42] ",
            "08:15:42  ",
            "2026-03-03 08:15:42.123 ",
            "[probe/gpu]   | ",
            "trainer-1  | ",
            "#12 0.345 ",
            "[rank0]: ",
            "\u001b_bk;t=1772525742000\u0007")) {
      HARMLESS.put("prefix " + prefix.replaceAll("\\p{Cc}", "~"), text -> prefixed(prefix, text));
    }
  }

  private Pastes() {}

  static String prefixed(String prefix, String text) {
    return text.lines().map(line -> prefix + line + "\n").collect(joining());
  }

  /** As a terminal wraps. */
  static String folded(String text, int width) {
    return text.replaceAll("(.{" + width + "})(?=.)", "$1\n");
  }

  /** As a mail program wraps. */
  static String wrapped(String text, int width) {
    StringBuilder out = new StringBuilder();
    for (String line : text.split("\n")) {
      String rest = line;
      for (int at; rest.length() > width && (at = rest.lastIndexOf(' ', width)) > 0; ) {
        out.append(rest, 0, at).append('\n');
        rest = rest.substring(at + 1);
      }
      out.append(rest).append('\n');
    }
    return out.toString();
  }

  static String joined(String text) {
    return text.replaceAll("\\s+", " ") + "\n";
  }

  /** What {@code part} says that {@code whole} does not; empty if it only knows less. */
  static List<String> falsehoods(Machine part, Machine whole, boolean countIsKnowable) {
    List<String> wrong = new ArrayList<>();
    if (part == null) {
      return wrong;
    }
    check("vendor", part.vendor(), whole.vendor(), wrong);
    check("driver", part.driver(), whole.driver(), wrong);
    check("CUDA", part.driverCuda(), whole.driverCuda(), wrong);
    check("label", part.label(), whole.label(), wrong);
    check("arch", part.host().arch(), whole.host().arch(), wrong);
    check("glibc", part.host().glibc(), whole.host().glibc(), wrong);
    check("memory limit", part.host().memoryLimitMib(), whole.host().memoryLimitMib(), wrong);
    check("nvcc", part.software().nvcc(), whole.software().nvcc(), wrong);
    if (part.gpus() != null && part.gpusComplete() && (countIsKnowable || part.gpus().isEmpty())) {
      check("count", part.gpus().size(), whole.gpusSeen().size(), wrong);
    }
    for (Gpu gpu : part.gpusSeen()) {
      if (whole.gpusSeen().stream().noneMatch(real -> falsehoods(gpu, real).isEmpty())) {
        wrong.add(
            whole.gpusSeen().isEmpty() ? "a GPU" : falsehoods(gpu, whole.gpus().get(0)).toString());
      }
    }
    part.symptoms().stream()
        .filter(symptom -> !whole.shows(symptom.kind()))
        .filter(symptom -> symptom.kind() != Symptom.Kind.TRANSCRIPT_CUT)
        .forEach(symptom -> wrong.add(symptom.toString()));
    return wrong;
  }

  private static List<String> falsehoods(Gpu part, Gpu whole) {
    List<String> wrong = new ArrayList<>();
    check("name", part.name(), whole.name(), wrong);
    check("size", part.memoryTotalMib(), whole.memoryTotalMib(), wrong);
    check("used", part.memoryUsedMib(), whole.memoryUsedMib(), wrong);
    check("capability", part.computeCapability(), whole.computeCapability(), wrong);
    check("gfx", part.gfx(), whole.gfx(), wrong);
    part.readings()
        .forEach(
            (reading, value) ->
                check(reading.name(), plain(value), plain(whole.readings().get(reading)), wrong));
    return wrong;
  }

  /** The table gives watts without their fraction. */
  private static String plain(String value) {
    return value == null ? null : value.replace(".00", "");
  }

  private static void check(String what, Object part, Object whole, List<String> wrong) {
    if (part != null && !part.equals(whole)) {
      wrong.add(what + " " + part + ", not " + whole);
    }
  }
}
