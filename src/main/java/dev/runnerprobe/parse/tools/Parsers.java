package dev.runnerprobe.parse.tools;

import dev.runnerprobe.log.KeywordFilter;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Mps;
import dev.runnerprobe.parse.draft.Parser;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every format, and the way of a line to those parsers that want it. */
public final class Parsers {
  private static final List<Format> FORMATS =
      List.of(
          new Format(SmiErrors::new, SmiErrors.CUES),
          new Format(SmiTable::new, SmiTable.CUES),
          new Format(SmiCsv::new, SmiCsv.CUES),
          new Format(SmiList::new, SmiList.CUES),
          new Format(SmiQuery::new, SmiQuery.CUES),
          new Format(SmiXml::new, SmiXml.CUES),
          new Format(Mps::new, Mps.CUES),
          new Format(Nvcc::new, Nvcc.CUES),
          new Format(CollectEnv::new, CollectEnv.CUES),
          new Format(CudaErrorParser::new, CudaErrorParser.CUES),
          new Format(NgcBanner::new, NgcBanner.CUES),
          new Format(CudaDevices::new, CudaDevices.CUES),
          new Format(OllamaLog::new, OllamaLog.CUES),
          new Format(BoxedTable::parser, BoxedTable.CUES),
          new Format(RocmSmi::parser, RocmSmi.CUES),
          new Format(RocmSmiData::json, RocmSmiData.JSON_CUES),
          new Format(RocmSmiData::csv, RocmSmiData.CSV_CUES),
          new Format(AmdSmiStatic::text, AmdSmiStatic.TEXT_CUES),
          new Format(AmdSmiStatic::json, AmdSmiStatic.JSON_CUES),
          new Format(Rocminfo::parser, Rocminfo.CUES),
          new Format(NodeProbeWorkflowParser::new, NodeProbeWorkflowParser.CUES));

  private static final KeywordFilter CUES =
      new KeywordFilter(FORMATS.stream().map(Format::keywords).toList());

  private static final int PIECE = 1 << 17;

  /** A cue is literal text of three ASCII characters or more; the rarer, the faster. */
  private record Format(Function<Consumer<MachineDraft>, Parser> parser, List<String> keywords) {}

  private final List<Parser> parsers;

  /** One bit for each parser that asked for the next line. */
  private long awake;

  public Parsers(Consumer<MachineDraft> found) {
    parsers = FORMATS.stream().map(format -> format.parser().apply(found)).toList();
  }

  /** Reads a whole text, such as a section of a transcript. */
  public static void readAll(List<Line> lines, Consumer<MachineDraft> found) {
    Parsers parsers = new Parsers(found);
    lines.forEach(parsers::read);
    parsers.finish();
  }

  public void read(Line line) {
    String text = line.text();
    // A very long line goes in pieces, so that what a parser holds stays within its own bound.
    int start = 0;
    for (; text.length() - start > PIECE; start += PIECE) {
      readPiece(new Line(text.substring(start, start + PIECE), true));
    }
    readPiece(line.with(text.substring(start)));
  }

  private void readPiece(Line line) {
    long wanted = awake | CUES.in(line.text());
    if (wanted == 0) {
      return;
    }
    Line collapsed = line.collapsed();
    awake = 0;
    for (int i = 0; i < parsers.size(); i++) {
      if ((wanted >> i & 1) != 0 && parsers.get(i).read(collapsed)) {
        awake |= 1L << i;
      }
    }
  }

  public static Stream<String> keywords() {
    return FORMATS.stream().flatMap(format -> format.keywords().stream());
  }

  public boolean isIdle() {
    return awake == 0;
  }

  public void finish() {
    parsers.forEach(Parser::finish);
    awake = 0;
  }
}
