package dev.runnerprobe.cli.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's examples and links are real. */
class ExamplesTest {
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^ *(?:bin/)?runnerprobe ((?:[^\\n#|<>\\\\\\[]|\\\\\\n)+)(?:[#|<>].*)?$");

  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  static Stream<Path> filesWithLinks() throws IOException {
    return Stream.concat(
        ManualPage.all().stream().map(ManualPage::file), Stream.of(Path.of("CHANGELOG.md")));
  }

  static Stream<String> commands() throws IOException {
    List<String> scripts = new ArrayList<>();
    for (ManualPage page : ManualPage.all()) {
      scripts.addAll(page.blocks("sh"));
    }
    Page.all(Run.commands())
        .forEach(page -> scripts.add(page.footer().replaceFirst("(?s).*?(Examples:|$)", "")));
    return scripts.stream()
        .flatMap(script -> COMMAND.matcher(script).results())
        .map(found -> found.group(1))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandIsOneThatTheProgramTakes(String words) {
    CommandLine.ParseResult parsed =
        Run.commands()
            .parseArgs(words.strip().replaceAll("'[^']* [^']*'", "quoted").split("[\\s\\\\]+"));
    assertThat(parsed.hasSubcommand() || parsed.isUsageHelpRequested()).isTrue();
  }

  @ParameterizedTest
  @MethodSource("filesWithLinks")
  void eachLinkLeadsSomewhere(Path page) throws IOException {
    for (var link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        title ->
                            title
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("^#+ |[^\\w -]", "")
                                .replace(' ', '-')))
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(Path.of("README.md"))
        .content()
        .contains(
            ManualPage.all().stream()
                .skip(1)
                .map(page -> "(" + page.file())
                .toArray(String[]::new));
  }

  @Test
  void theReadmeShowsWhatFitPrints(@TempDir Path folder) throws IOException {
    Files.copy(Shared.file("machines/table-550-h100x8/input.txt"), folder.resolve("h100.txt"));
    Files.copy(Shared.file("machines/table-580-gb10-spark/input.txt"), folder.resolve("spark.txt"));
    Files.copy(Shared.file("machines/table-510-t4/input.txt"), folder.resolve("t4.txt"));
    checkReadme(folder, "analyze h100.txt spark.txt t4.txt --save fleet.json");
    checkReadme(
        folder, "fit --inventory fleet.json --profile torch==2.11.0 --profile torch==2.11.0+cu126");
  }

  @Test
  void theReadmeShowsWhatReportPrints(@TempDir Path folder) throws IOException {
    Files.copy(
        Path.of("src/test/resources/hook-logs/torch-memory-held.log"), folder.resolve("job.log"));
    checkReadme(folder, "report job.log");
  }

  private static void checkReadme(Path folder, String command) throws IOException {
    ManualPage.README.checkOutput(Run.CLOCK, folder, Map.of(), command);
  }

  @Test
  void theSampleCasePassesOnAGpu(@TempDir Path folder) throws IOException {
    Programs.require("bash");
    Files.writeString(
        folder.resolve("case.yml"), ManualPage.of("fleet/checks.md").blocks("yaml").get(0));
    FakeMachine.h100().install(folder);
    Map<String, String> environment =
        Map.of("PATH", folder + ":" + System.getenv("PATH"), "RUNNERPROBE_ROOT", folder.toString());
    assertThat(Run.in(folder, environment, "", false, "check", "case.yml").out())
        .contains("1 of 1 check passed");
  }
}
