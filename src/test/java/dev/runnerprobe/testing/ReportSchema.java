package dev.runnerprobe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Holds a report to the published schema. */
public final class ReportSchema {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Schema SCHEMA = closedSchema();

  private ReportSchema() {}

  public static JsonNode check(String json) {
    try {
      JsonNode report = MAPPER.readTree(json);
      assertThat(SCHEMA.validate(report)).isEmpty();
      return report;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Readers must allow keys that they do not know, but we must write none that is not listed. */
  private static Schema closedSchema() {
    try {
      JsonNode schema = MAPPER.readTree(Path.of("docs/report.schema.json").toFile());
      close(schema);
      return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void close(JsonNode node) {
    node.forEach(ReportSchema::close);
    if (node.has("properties")) {
      ((ObjectNode) node).put("additionalProperties", false);
    }
  }
}
