package dev.runnerprobe.facts;

import dev.runnerprobe.text.Cues;
import dev.runnerprobe.text.Line;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every format, and the way of a line to those parsers that want it. */
final class Parsers {
  private static final List<Format> FORMATS =
      List.of(
          format(SmiErrors::new, SmiErrors.CUES),
          format(SmiTable::new, SmiTable.CUES),
          format(SmiCsv::new, SmiCsv.CUES),
          format(SmiList::new, SmiList.CUES),
          format(SmiQuery::new, SmiQuery.CUES),
          format(SmiXml::new, SmiXml.CUES),
          format(Nvcc::new, Nvcc.CUES),
          format(CollectEnv::new, CollectEnv.CUES),
          format(CudaErrors::new, CudaErrors.CUES),
          format(CudaDevices::new, CudaDevices.CUES),
          format(OllamaLog::new, OllamaLog.CUES),
          format(BoxedTable::parser, BoxedTable.CUES),
          format(RocmSmi::parser, RocmSmi.CUES),
          format(RocmSmiData::json, RocmSmiData.JSON_CUES),
          format(RocmSmiData::csv, RocmSmiData.CSV_CUES),
          format(AmdSmiStatic::text, AmdSmiStatic.TEXT_CUES),
          format(AmdSmiStatic::json, AmdSmiStatic.JSON_CUES),
          format(Rocminfo::parser, Rocminfo.CUES),
          format(ProbeNode::new, ProbeNode.CUES));

  private static final Cues CUES = new Cues(FORMATS.stream().map(Format::cues).toList());

  private static final int PIECE = 1 << 17;

  private record Format(Function<Consumer<Sighting>, Parser> parser, List<String> cues) {}

  private final List<Parser> parsers;

  /** One bit for each parser that asked for the next line. */
  private long awake;

  Parsers(Consumer<Sighting> found) {
    parsers = FORMATS.stream().map(format -> format.parser().apply(found)).toList();
  }

  /** A cue is literal text of three ASCII characters or more; the rarer, the faster. */
  private static Format format(Function<Consumer<Sighting>, Parser> parser, List<String> cues) {
    return new Format(parser, cues);
  }

  /** Reads a whole text, such as a section of a transcript. */
  static void readAll(List<Line> lines, Consumer<Sighting> found) {
    Parsers parsers = new Parsers(found);
    lines.forEach(parsers::read);
    parsers.finish();
  }

  void read(Line line) {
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

  static Stream<String> cues() {
    return FORMATS.stream().flatMap(format -> format.cues().stream());
  }

  boolean isIdle() {
    return awake == 0;
  }

  void finish() {
    parsers.forEach(Parser::finish);
    awake = 0;
  }
}
