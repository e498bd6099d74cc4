package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.HostValues;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The host's part of what the "probe node" workflow prints. The {@code nvidia-smi} and {@code nvcc}
 * parts have their own parsers.
 */
final class NodeProbeWorkflowParser implements Parser {
  static final List<String> KEYWORDS = List.of("Node probe: `");

  private static final Pattern TITLE = Pattern.compile("Node probe: `([^`\\\\]{0,200})`");
  private static final Pattern UNAME = Pattern.compile("(?m)^uname: (.*)\\n");
  private static final Pattern PYTHON = Pattern.compile("python3: Python (\\d+\\.\\d+\\.\\d+)\\s");
  private static final Pattern CONTAINER = Pattern.compile("container: (yes|no) ");
  private static final Pattern MEMORY = Pattern.compile("Mem: ([\\d.,]+[KMGT]i?) ");
  private static final Pattern LIMIT =
      Pattern.compile("cgroup mem limit \\(\\S+\\): (\\d+)\\s(?!\\d)");
  private static final Pattern FOLDER = Pattern.compile("(?<=\\s)/usr/local/cuda[\\w.-]*(?=\\s)");
  private static final String LAST_TITLE = "=== /usr/local/cuda* ===";

  private final Consumer<MachineDraft> found;
  private final TextBlock block = new TextBlock(1 << 18, 1000);
  private boolean inLastPart;

  NodeProbeWorkflowParser(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    boolean title = TITLE.matcher(text).find();
    if (title || (inLastPart && !text.startsWith("/usr/local/cuda"))) {
      finish();
    }
    if (title || !block.isEmpty()) {
      inLastPart |= text.contains(LAST_TITLE);
      if (!block.add(line, text.startsWith("==="))) {
        finish();
      }
    }
    return !block.isEmpty();
  }

  @Override
  public void finish() {
    inLastPart = false;
    if (block.isEmpty()) {
      return;
    }
    String text = block.take();
    String uname = requireNonNullElse(PrintedValues.find(UNAME, text), "");
    String container = PrintedValues.find(CONTAINER, text);
    String memory = PrintedValues.find(MEMORY, text);
    int last = text.indexOf(LAST_TITLE);
    String folders = last < 0 ? "" : text.substring(last + LAST_TITLE.length());
    MachineDraft seen = new MachineDraft(null);
    seen.label = GpuNames.of(PrintedValues.find(TITLE, text));
    seen.hostName = HostValues.name(uname);
    seen.host =
        new Host(
            HostValues.os(uname),
            HostValues.arch(uname),
            null,
            container == null ? null : container.equals("yes"),
            memory == null ? null : PrintedValues.mib(memory.replace(',', '.')),
            HostValues.limitMib(PrintedValues.find(LIMIT, text)),
            null);
    seen.software =
        new Software(
            Version.parse(PrintedValues.find(PYTHON, text)),
            null,
            null,
            null,
            null,
            FOLDER.matcher(folders).results().map(MatchResult::group).toList());
    found.accept(seen);
  }
}
