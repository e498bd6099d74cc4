package dev.runnerprobe.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.secret.SecretFormat;
import dev.runnerprobe.secret.SecretNames;
import dev.runnerprobe.text.Decoding;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.ByteString;

/** Compiles test cases to bash. The script judges nothing: it prints what each step did. */
public final class CheckScript {
  /** The variable, and the workflow's input, that picks cases by their keys. */
  public static final String SELECTION = "RUNNERPROBE_CASES";

  private static final int KEY_LENGTH = 12;

  /** Starts a line of a case's function that is not part of its key. */
  private static final String NOTE = "rp_note ";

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
   * @param inWorkflow whether it is for a runner, where {@link #SELECTION} names the cases to run
   *     and the log is stored
   */
  public static String text(String probe, Cases cases, boolean inWorkflow) {
    String secrets =
        script("secrets.sh")
            .replace("'@secret-name@'", quoted(SecretNames.SECRET))
            .replace("'@other-name@'", quoted(SecretNames.EXCEPT))
            .replace("'@shortest@'", String.valueOf(SecretNames.SHORTEST))
            .replace("'@formats@'", quoted(SecretFormat.sedScript()));
    String runtime =
        script("checks.sh")
            .replace("'@capture.py@'", quoted(Decoding.resource(CheckScript.class, "capture.py")))
            .replace("# @secrets.sh@\n", secrets);
    String keys = inWorkflow ? "${" + SELECTION + ":-" + keys(cases) + "}" : keys(cases);
    // In braces, bash reads it all before it runs any, and the linter's directive covers it all.
    return LINTED
        + "{\n"
        + runtime
        + "\nrp_probe() (\n"
        + probe
        + ")\n\n"
        + cases.inOrder().stream().map(CheckScript::function).collect(joining("\n"))
        + "\nrp_main \""
        + keys
        + (inWorkflow ? "\" yes" : "\" \"${RUNNERPROBE_STORED_LOG-}\"")
        + "\n}\n";
  }

  /** Without its first line, which names bash. */
  private static String script(String name) {
    String text = Decoding.resource(CheckScript.class, name);
    return text.substring(text.indexOf('\n') + 1);
  }

  /** The value for {@link #SELECTION} that runs just these cases. */
  public static String keys(Cases cases) {
    return cases.inOrder().stream().map(CheckScript::key).collect(joining(" "));
  }

  /** The line that the script prints as each case starts, and that case in words. */
  public static Map<String, String> markers(Cases cases) {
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
    return ByteString.encodeUtf8(body(testCase, false)).sha256().hex().substring(0, KEY_LENGTH);
  }

  /** Users keep these functions in installed workflows, so only their notes may change. */
  private static String function(TestCase testCase) {
    return "rp_case_" + key(testCase) + "() {\n" + body(testCase, true) + "}\n";
  }

  private static String body(TestCase testCase, boolean withNotes) {
    StringBuilder body = new StringBuilder("  rp_begin ").append(quoted(testCase.id()));
    testCase.dependencies().forEach(each -> body.append(' ').append(quoted(each.value())));
    body.append(" || return\n");
    for (TestCase.Step step : testCase.steps()) {
      body.append(withNotes ? notes(step) : "")
          .append(step.expectsError() ? "  rp_expect_error\n" : "");
      String names =
          step.patterns()
              .flatMap(pattern -> pattern.names().stream())
              .distinct()
              .collect(joining(" "));
      body.append(names.isEmpty() ? "" : "  rp_uses " + names + "\n");
      body.append(
          "  rp_step %s %s %s\n"
              .formatted(
                  step.timeout().toMillis(),
                  step.hasPatterns() ? "whole" : "end",
                  quoted(step.command())));
      step.captures()
          .forEach((name, path) -> body.append("  rp_capture " + name + " " + quoted(path) + "\n"));
      body.append(withNotes ? "  " + NOTE + "end\n" : "");
    }
    return body.toString();
  }

  private static String notes(TestCase.Step step) {
    List<String> quoting = ShellQuoting.ofNames(step.command());
    return Stream.concat(
            quoting.isEmpty()
                ? Stream.empty()
                : Stream.of(
                    "quoting " + quoting.stream().map(CheckScript::quoted).collect(joining(" "))),
            step.patterns()
                .map(pattern -> "pattern " + pattern.id() + " " + quoted(pattern.forGrep())))
        .map(note -> "  " + NOTE + note + "\n")
        .collect(joining());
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
    return text.lines()
        .map(String::strip)
        .filter(line -> !line.startsWith(NOTE))
        .collect(joining("\n"));
  }
}
