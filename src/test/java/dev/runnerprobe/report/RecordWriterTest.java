package dev.runnerprobe.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordWriterTest {
  /** One of each kind of value. */
  public record Sample(
      String runUrl,
      @com.fasterxml.jackson.annotation.JsonInclude(
              com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
          String leftOut,
      String unknown,
      long memoryTotalMib,
      double seconds,
      boolean inUse,
      Map<String, String> outputs,
      List<WorkflowInfo> none) {}

  @Test
  void writesWhatTheMapperWould() throws IOException {
    Sample sample =
        new Sample("\"é\n", null, null, 1L << 40, 0.25, true, Map.of("keptAsTyped", ""), List.of());
    assertThat(Json.JSON.readTree(RecordWriter.text(sample)))
        .isEqualTo(Json.JSON.readTree(Json.JSON.writeValueAsString(sample)));
  }
}
