package dev.runnerprobe.cli.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Golden;
import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Step;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's reference pages and the completions are made from the commands themselves. */
class ReferenceTest {
  private static final Path SHARE = Path.of("src/dist/share").toAbsolutePath();
  private static final List<Page> PAGES = Page.all(Run.commands());
  private static final Path BASH = SHARE.resolve("bash-completion/completions/runnerprobe");
  private static final Path FISH = SHARE.resolve("fish/vendor_completions.d/runnerprobe.fish");
  private static final Path ZSH = SHARE.resolve("zsh/site-functions/_runnerprobe");

  @TempDir Path folder;

  @Test
  void theFilesAreCurrent() throws IOException {
    for (Page page : PAGES) {
      Golden.check(
          SHARE.resolve("man/man1/" + page.name().replace(' ', '-') + ".1"), Manual.man(page));
    }
    Golden.check(Path.of("docs/reference/commands.md"), Manual.markdown(PAGES));
    Golden.check(BASH, Completions.bash(PAGES));
    Golden.check(ZSH, Completions.zsh(PAGES));
    Golden.check(FISH, Completions.fish(PAGES));
  }

  @Test
  void theActionsTablesAreCurrent() throws IOException {
    YamlNode local = Yaml.read(Path.of("local/action.yml"), "local/action.yml");
    ManualPage.of("reference/action.md")
        .checkTables(
            "| Name | Meaning |",
            Stream.of(
                rows(Step.ACTION, "inputs"), rows(Step.ACTION, "outputs"), rows(local, "outputs")));
  }

  private static Stream<List<String>> rows(YamlNode action, String section) {
    return action.get(section).asEntries(section).stream()
        .map(
            entry ->
                List.of(
                    "`" + entry.key() + "`",
                    entry.value().get("description").asText("description")));
  }

  @ParameterizedTest
  @CsvSource({
    "di, dispatch",
    "workflow r, run",
    "check --sui, --suite",
    "analyze --format j, json junit",
    "workflow run --skip, --skip-action"
  })
  void bashAndFishComplete(String typed, String offered) throws Exception {
    String inBash =
        ". '%s'; COMP_WORDS=(runnerprobe %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _runnerprobe; echo ${COMPREPLY[*]}";
    assertThat(output("bash", inBash.formatted(BASH, typed))).isEqualTo(offered);
    String inFish = "source '%s'; echo (complete -C 'runnerprobe %s' | string split -f1 \\t)";
    assertThat(output("fish", inFish.formatted(FISH, typed))).isEqualTo(offered);
  }

  @Test
  void zshCompletes() throws Exception {
    String script =
        """
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell "fpath+=('%s'); autoload compinit; compinit -u -D; runnerprobe() { echo \\"<\\$*>\\"; exit; }"
        zpty -w shell $'runnerprobe work\\tpl\\t--form\\tmark\\t'
        zpty -r shell seen '*<work*>*'
        echo $seen
        """;
    assertThat(output("zsh", script.formatted(ZSH.getParent())))
        .contains("<workflow plan --format=markdown>");
  }

  private String output(String shell, String script) throws Exception {
    Map<String, String> environment =
        Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString(), "TERM", "dumb");
    return new Subprocess(
            List.of(Programs.require(shell).toString(), "-c", script), folder, environment)
        .run("", Duration.ofMinutes(1))
        .out()
        .strip();
  }
}
