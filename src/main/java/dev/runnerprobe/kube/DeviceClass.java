package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A class of devices of dynamic resource allocation (DRA). The selectors are CEL, of which this
 * reads what drivers ship: tests of the driver and of attributes, joined by {@code &&}.
 */
record DeviceClass(JsonNode object) {
  /** Every class can be asked for by this and its name. */
  private static final String IMPLICIT = "deviceclass.resource.kubernetes.io/";

  private static final Pattern TEST =
      Pattern.compile(
          "device\\.(?:driver|attributes\\[['\"]([\\w.-]+)['\"]\\]\\.(\\w+))\\s*==\\s*['\"]([^'\"\\\\]*)['\"]");

  boolean backs(String resource) {
    return resource.equals(object.at("/spec/extendedResourceName").asText())
        || resource.equals(IMPLICIT + KubeJson.name(object));
  }

  /** Whether {@link #maySelect} is exact. */
  boolean isUnderstood() {
    return terms().allMatch(TEST.asMatchPredicate());
  }

  /** Whether no test that is understood rules the device out. */
  boolean maySelect(String driver, JsonNode device) {
    return terms()
        .map(TEST::matcher)
        .filter(Matcher::matches)
        .allMatch(test -> test.group(3).equals(tested(test, driver, device)));
  }

  private Stream<String> terms() {
    return object
        .at("/spec/selectors")
        .valueStream()
        .map(selector -> selector.at("/cel/expression").asText())
        // With an alternative or a negation, no part needs to hold on its own.
        .flatMap(
            cel ->
                (cel.matches("(?s).*(\\|\\||[?(]).*") ? List.of(cel) : List.of(cel.split("&&")))
                    .stream())
        .map(String::strip);
  }

  private static String tested(Matcher test, String driver, JsonNode device) {
    if (test.group(1) == null) {
      return driver;
    }
    JsonNode attributes = device.path("attributes");
    String qualified = test.group(1) + "/" + test.group(2);
    boolean bare = test.group(1).equals(driver) && !attributes.has(qualified);
    return attributes.path(bare ? test.group(2) : qualified).path("string").asText();
  }
}
