package dev.runnerprobe.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Digest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles test cases to bash. The script judges nothing: it prints what each step did. */
public final class CheckScript {
  /** The variable, and the workflow's input, that picks cases by their keys. */
  public static final String SELECTION = "RUNNERPROBE_CASES";

  private static final int KEY_LENGTH = 12;

  /** Commands are quoted text, and functions are called by name. */
  private static final String LINTED =
      "# shellcheck disable=SC1003,SC1110,SC1111,SC1112,SC2016,SC2030,SC2031,SC2088,SC2317,SC2329\n";

  /** What YAML would refuse or change, and the start of an Actions expression. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cn}&&[^\\n\\t]]|\\$(?=\\{\\{)|#(?=#\\[)");

  private CheckScript() {}

  /**
   * A whole script: the probe, and then the cases, in one transcript.
   *
   * @param probe a script that prints the probe's transcript
   * @param selectable whether {@link #SELECTION} may name the cases to run
   */
  public static String text(String probe, Cases cases, boolean selectable) {
    String runtime =
        Decoding.resource(CheckScript.class, "checks.sh")
            .replace("'@capture.py@'", quoted(Decoding.resource(CheckScript.class, "capture.py")));
    String keys = selectable ? "${" + SELECTION + ":-" + keys(cases) + "}" : keys(cases);
    // In braces, bash reads it all before it runs any, and the linter's directive covers it all.
    return LINTED
        + "{\n"
        + runtime.substring(runtime.indexOf('\n') + 1)
        + "\nrp_probe() (\n"
        + probe
        + ")\n\n"
        + cases.inOrder().stream().map(CheckScript::function).collect(joining("\n"))
        + "\nrp_main \""
        + keys
        + "\"\n}\n";
  }

  /** The value for {@link #SELECTION} that runs just these cases. */
  public static String keys(Cases cases) {
    return cases.inOrder().stream().map(CheckScript::key).collect(joining(" "));
  }

  /** The line that the script prints as each case starts, and that case in words. */
  public static Map<String, String> milestones(Cases cases) {
    Map<String, String> words = new HashMap<>();
    for (TestCase each : cases.inOrder()) {
      words.put(
          "== case " + key(each),
          "%s (%s of %s)".formatted(each.id(), words.size() + 1, cases.inOrder().size()));
    }
    return words;
  }

  /** The ids of the cases that a workflow lacks, or holds in another form. */
  public static List<String> staleIn(String workflow, Cases cases) {
    String held = unindented(workflow);
    return cases.inOrder().stream()
        .filter(each -> !held.contains(unindented(function(each))))
        .map(TestCase::id)
        .toList();
  }

  /** It changes with all that the target is told of the case, and with nothing else. */
  static String key(TestCase testCase) {
    return Digest.sha256(body(testCase)).substring(0, KEY_LENGTH);
  }

  /** Users keep these functions in installed workflows, so their form must not change. */
  private static String function(TestCase testCase) {
    return "rp_case_" + key(testCase) + "() {\n" + body(testCase) + "}\n";
  }

  private static String body(TestCase testCase) {
    StringBuilder body = new StringBuilder("  rp_begin ").append(quoted(testCase.id()));
    testCase.dependencies().forEach(each -> body.append(' ').append(quoted(each.value())));
    body.append(" || return\n");
    for (TestCase.Step step : testCase.steps()) {
      body.append(
          "  rp_step %s %s %s\n"
              .formatted(
                  step.timeout().toMillis(),
                  step.hasPatterns() ? "whole" : "end",
                  quoted(step.command())));
      step.captures()
          .forEach((name, path) -> body.append("  rp_capture " + name + " " + quoted(path) + "\n"));
    }
    return body.toString();
  }

  private static String quoted(String text) {
    String word =
        UNSAFE
            .matcher(text.replace("'", "'\\''"))
            .replaceAll(
                found -> {
                  byte[] bytes = found.group().getBytes(UTF_8);
                  return Matcher.quoteReplacement(
                      "'$'" + HexFormat.of().withPrefix("\\x").formatHex(bytes) + "''");
                });
    return "'" + word + "'";
  }

  private static String unindented(String text) {
    return text.lines().map(String::strip).collect(joining("\n"));
  }
}
