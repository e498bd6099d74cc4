package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command found. Users store these, so words such as a status stay text: a later release may
 * write ones that this one does not know.
 *
 * @param profilesSource where the candidates came from
 * @param drift only in the report of a fleet
 */
public record Report(
    int schema,
    String toolVersion,
    String generatedAt,
    @Nullable String profilesSource,
    List<Node> nodes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Drift> drift) {
  public static final int SCHEMA = 1;

  public static Report of(Instant now, String profilesSource, List<Node> nodes) {
    return new Report(SCHEMA, runningVersion(), timeStamp(now), profilesSource, nodes, null);
  }

  /** The version in the jar's manifest. */
  public static String runningVersion() {
    return requireNonNullElse(Report.class.getPackage().getImplementationVersion(), "unreleased");
  }

  static String timeStamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
