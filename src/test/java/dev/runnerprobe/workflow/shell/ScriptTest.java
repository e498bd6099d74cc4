package dev.runnerprobe.workflow.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  private static final Map<String, String> FILES =
      Map.of(
          "/github/workspace/ci/legs.json",
          "[{\"on\":\"a\",\"cuda\":\"12.8\",\"archs\":[80,90]},{\"on\":\"b\",\"cuda\":\"13.0\"}]",
          "/github/workspace/ci/legs.yml",
          "gpu-legs:\n  - {cuda: '12.10', n: 2}\n",
          "/github/workspace/pick.sh",
          "export A=other\n");

  /** A script, and what bash prints for it. */
  private static final String KNOWN =
      """
      A=cu; B=128; echo "$A${B}" '$A' \\$A                                => cu128 $A $A
      A='a   b'; echo $A "$A"                                             => a b a   b
      V=12.8.1; echo ${V%.*} ${V%%.*} ${V#*.} ${V##*.} ${V//./} ${V/./-}  => 12.8 12 8.1 1 1281 12-8.1
      E=; V=Ab; echo ${E:-x} ${V:-x} ${E:+y} ${V:+y} ${V,,} ${V^^}        => x Ab y ab AB
      A=1; A+=2; B=3 true; (A=4); echo $A                                 => 12
      A=(x "y"); A+=(z); echo "${A[@]}"                                   => x y z
      A=$(echo "$(echo in)"); echo $A # $(echo no)                        => in
      if [ a = b ]; then echo 1; elif [[ ab == a* ]]; then echo 2; fi     => 2
      [[ -z a || ( -n b && c != d ) ]] && echo yes || echo no             => yes
      ! [ a = a ] && echo yes || echo no                                  => no
      case h100 in a100|v100) echo 1 ;; h[0-9]*) echo 2 ;; *) echo 3 ;; esac => 2
      for v in a b; do printf '%s,' $v; done                              => a,b,
      A=1; cat <<EOF⏎$A "q"⏎EOF⏎cat <<'EOF'⏎$A⏎EOF                        => 1 "q"⏎$A
      echo a \\⏎  b                                                       => a b
      echo 12.8.1 | cut -d. -f1,2 | tr -d .                               => 128
      cut -d . -f-2 <<< 12.8.1; cut -f2- -d. <<< 12.8.1; cut -d. -f2 <<< 7 => 12.8⏎8.1⏎7
      echo 12.8.1 | cut -c1-4 | sed 's/\\.//'                             => 128
      echo 12.8.1 | sed 's/[.]/-/g'                                       => 12-8-1
      echo a; exit 0; echo b                                              => a
      """;

  static Stream<List<String>> known() {
    return KNOWN
        .lines()
        .map(line -> Stream.of(line.replace('⏎', '\n').split(" => ")).map(String::strip).toList());
  }

  private static Script follow(String script, Choices choices) {
    ShellState start = new ShellState(Map.of(), Map.of(), Script.WORKSPACE, "");
    return Script.follow(script, start, path -> FILES.getOrDefault(path, Script.UNKNOWN), choices);
  }

  /** With a question mark for each unknown piece; null where nothing is known. */
  private static @Nullable String printed(String script) {
    return printed(follow(script, Choices.NONE));
  }

  private static @Nullable String printed(Script script) {
    ShellState after = script.after();
    return after == null ? null : after.printed().replace(Script.UNKNOWN, "?").strip();
  }

  @ParameterizedTest
  @MethodSource("known")
  void worksOutWhatAScriptPrints(List<String> row) {
    assertThat(printed(row.get(0))).isEqualTo(row.get(1));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("known")
  void bashPrintsTheSame(List<String> row) throws IOException {
    Process bash =
        new ProcessBuilder(Programs.require("bash").toString(), "-c", row.get(0)).start();
    assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip())
        .isEqualTo(row.get(1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A=$OUTSIDE",
        "A=${OUTSIDE:-x}",
        "A=${{ vars.A }}",
        "A='${{ vars.A }}'",
        "A=$(nvidia-smi)",
        "A=`echo x`",
        "A=$((1 + 1))",
        "A=$(cat missing.txt)",
        "A=x; if probe; then A=y; fi",
        "A=x; probe || A=y",
        "A=x; case $GPU in t4) A=y ;; esac",
        "A=x; while probe; do A=y; done",
        "A=x; for v in *.txt; do A=y; done",
        "for A in x y; do break; done",
        "A=x; f() { A=y; }; f",
        "A=x; read -r A",
        "A=x; source pick.sh",
        "A=x; eval 'A=y'",
        "A=$(echo 1.2 | sed 's/.//')",
        "A=$(echo 1.2 | cut -d. -f0)",
        "./edit.py ci/legs.json; A=$(cat ci/legs.json)",
        "cd $DIR; A=$(cat ci/legs.json)"
      })
  void whatOnlyARunKnowsStaysUnknown(String script) {
    assertThat(printed("{ " + script + "; } > log; echo \"$A\"")).isEqualTo("?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      jq -c 'map(select(.cuda == "13.0"))' ci/legs.json                 => [{"on":"b","cuda":"13.0"}]
      cd ci; cat legs.json | jq -r --arg on a '.[] | select(.on == $on).cuda' => 12.8
      jq -r '.[0] | "(\\(.archs | map(tostring) | join(";")))|*"' ci/legs.json => (80;90)|*
      jq -c '.[1] | .on |= "c" | del(.cuda)' < ci/legs.json             => {"on":"c"}
      jq 'reduce .[] as $leg (0; . + 1)' ci/legs.json                   => 2
      yq -o=json -I=0 .gpu-legs ci/legs.yml                             => [{"cuda":"12.10","n":2}]
      jq -c '.[' ci/legs.json                                           => ?
      jq -c . ci/legs.yml                                               => ?
      jq -n env.PATH                                                    => ?
      jq -n '$ENV.PATH'                                                 => ?
      jq -n now                                                         => ?
      jq -n 'def f: f; f'                                               => ?
      jq -n '[range(1e9)]'                                              => ?
      jq -n '"a" * 2000000000'                                          => ?
      """)
  void appliesJqToCommittedFiles(String script, String output) {
    assertThat(printed(script)).isEqualTo(output);
  }

  @Test
  void aFilterOverALimitGivesAnUnknownText() {
    assertThat(printed("jq -n '\"a\"" + " | . + .".repeat(10) + " | length'")).isEqualTo("1024");
    assertThat(
            Stream.of(
                "\"a\"" + " | . + .".repeat(60),
                "1" + " | [., .]".repeat(60),
                "[" + "(1, 2) + ".repeat(60) + "0]",
                "reduce (" + "1, ".repeat(60) + "1) as $n (\"a\"; . + .)",
                "(".repeat(2000) + "1" + ")".repeat(2000),
                "[".repeat(4000) + "1" + "]".repeat(4000) + " | length",
                "1" + " ".repeat(10_000)))
        .allSatisfy(filter -> assertThat(printed("jq -n '" + filter + "'")).isEqualTo("?"));
  }

  @Test
  void marksTheCommandsThatMayNotRunOrMayFail() {
    String script =
        """
        first && second
        if ask; then maybe; fi
        if [ a = b ]; then never; fi
        tried || fallback
        ! refused
        if [ -d a ]; then maybe; fi && after
        which a && found
        last
        """;
    assertThat(commands(script))
        .filteredOn(command -> !command.words().isEmpty())
        .extracting(command -> command.words().get(0) + (command.conditional() ? "?" : ""))
        .containsExactly(
            "first",
            "second",
            "ask?",
            "maybe?",
            "tried?",
            "fallback?",
            "refused?",
            "maybe?",
            "after",
            "which",
            "found?",
            "last");
  }

  @Test
  void readsWindowsLineEnds() {
    assertThat(
            printed(
                "A=1\r\nif [ $A = 1 ]; then\r\n  echo a \\\r\n  b\r\nfi\r\ncat <<E\r\nc\r\nE\r\n"))
        .isEqualTo("a b\nc");
  }

  @Test
  void goesEachWayThroughAScriptUpToALimit() {
    String table = "case $GPU in t4) R=a ;; l4) R=b ;; *) exit 1 ;; esac; echo $R";
    assertThat(Choices.each(choices -> printed(follow(table, choices))))
        .containsExactly("a", "b", null);
    String branch = "if ask; then A=1; fi\n";
    assertThat(Choices.each(choices -> follow(branch.repeat(6), choices))).hasSize(64);
    assertThat(Choices.each(choices -> follow(branch.repeat(7), choices))).isEmpty();
  }

  @Test
  void nothingIsKnownOfAScriptOverALimit() {
    String ten = IntStream.range(0, 10).mapToObj(String::valueOf).collect(Collectors.joining(" "));
    String loop = "for v in " + ten + "; do ";
    assertThat(commands(loop.repeat(3) + "work" + "; done".repeat(3))).hasSize(1000);
    assertThat(
            Stream.of(
                loop.repeat(9) + "work" + "; done".repeat(9),
                "work\n".repeat(20_001),
                "A=a\n" + "A=$A$A\n".repeat(21),
                "echo " + "$(".repeat(100_000),
                "echo " + "${A:-".repeat(100_000),
                "if a; then ".repeat(100_000),
                "f() ".repeat(100_000)))
        .allSatisfy(
            script ->
                assertThat(follow(script, Choices.NONE)).isEqualTo(new Script(List.of(), null)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo 'open",
        "echo \"open",
        "echo $(open",
        "echo ${open",
        "echo ${{ open",
        "echo \\",
        "cat <<EOF",
        "cat <<",
        "if a; then",
        "fi; done; esac; } )",
        "case a in",
        "case a in b",
        "[[ a ==",
        "[",
        "for",
        "a |",
        "&& b",
        "A=(",
        "f()",
        "if ($x) { Write-Host \"a`\"\" }"
      })
  void aMalformedEndDoesNotCostTheCommandsBeforeIt(String end) {
    assertThat(commands("pip install torch\n" + end).get(0).words())
        .containsExactly("pip", "install", "torch");
  }

  @Test
  void aScriptWithSeededDamageGivesCommandsThatLieInIt() {
    List<String> scripts = known().map(row -> row.get(0)).toList();
    String marks = "\"'`\\$(){}[]<>|&;#=\n *!-";
    Random random = new Random(15);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder script = new StringBuilder(scripts.get(random.nextInt(scripts.size())));
      for (int edit = 0; edit < 3; edit++) {
        int at = random.nextInt(script.length());
        char mark = marks.charAt(random.nextInt(marks.length()));
        script.replace(at, at + random.nextInt(3), String.valueOf(mark));
      }
      assertThat(commands(script.toString()))
          .as("%s", script)
          .allMatch(command -> command.offset() + command.text().length() <= script.length());
    }
  }

  private static List<Script.Command> commands(String script) {
    ShellState start = new ShellState(Map.of(), Map.of(), Script.WORKSPACE, "");
    return Script.follow(script, start, path -> Script.UNKNOWN, Choices.NONE).commands();
  }
}
