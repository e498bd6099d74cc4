package dev.runnerprobe.engine.container;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rewrites the options of a workflow's container that only Docker takes. */
final class PodmanOptions {
  private static final String GPUS = "--gpus";
  private static final Pattern DEVICES = Pattern.compile("device=((?:[\\w:-]+(?:,|$))+)");
  private static final Pattern COUNT = Pattern.compile("(?:^|count=)(\\d{1,2})(?:,|$)");

  private PodmanOptions() {}

  /** Podman 4.3 refuses {@code --gpus}, and takes GPUs by their CDI names. */
  static List<String> of(List<String> options) {
    List<String> rewritten = new ArrayList<>();
    for (Iterator<String> rest = options.iterator(); rest.hasNext(); ) {
      String option = rest.next();
      if (option.startsWith(GPUS + "=") || (option.equals(GPUS) && rest.hasNext())) {
        String request = option.equals(GPUS) ? rest.next() : option.substring(GPUS.length() + 1);
        gpus(request.replaceAll("[\"']", ""))
            .forEach(gpu -> rewritten.addAll(List.of("--device", "nvidia.com/gpu=" + gpu)));
      } else {
        rewritten.add(option);
      }
    }
    return rewritten;
  }

  private static Stream<String> gpus(String request) {
    Matcher devices = DEVICES.matcher(request);
    if (devices.find()) {
      return Stream.of(devices.group(1).split(","));
    }
    Matcher count = COUNT.matcher(request);
    return count.find()
        ? IntStream.range(0, Integer.parseInt(count.group(1))).mapToObj(String::valueOf)
        : Stream.of("all");
  }
}
