package dev.runnerprobe;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which package may use which. */
class ArchitectureTest {
  private static final String ROOT = "dev.runnerprobe";
  private static final String TABLE =
      """
      text:
      process:
      secret: text
      yaml: text
      probe: text
      facts: text
      advice: facts text
      config: advice yaml text
      checks: yaml secret text
      workflow: yaml text
      engine: workflow process secret text
      audit: workflow advice facts text
      github: text
      transport: github process probe facts text
      kube: transport github process facts text
      report: advice facts secret text
      render: report advice facts text
      publish: github render report text
      app: text secret process yaml probe facts advice config checks workflow engine audit github transport kube report render publish
      cli: app secret kube render report text
      """;
  private static final Map<String, List<String>> MAY_USE =
      TABLE
          .lines()
          .map(row -> List.of(row.split("[: ]+")))
          .collect(Collectors.toMap(row -> row.get(0), row -> row));
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "java\\.lang\\.(?:Process.*|Runtime)|java\\.net\\.(?!URI|URLEncoder|URLDecoder).*"
              + "|java\\.nio\\.channels\\..*(?:Socket|Datagram).*|(?:javax\\.net|okhttp3|org\\.kohsuke|io\\.fabric8)\\..*");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  /** The package under the root that holds a class, or that holds its package. */
  private static String part(JavaClass type) {
    return type.getBaseComponentType().getName().substring(ROOT.length() + 1).split("\\.")[0];
  }

  @Test
  void everyPackageIsInTheTable() {
    assertThat(CLASSES.stream().map(ArchitectureTest::part).distinct())
        .isNotEmpty()
        .isSubsetOf(MAY_USE.keySet());
  }

  @Test
  void packagesUseOnlyWhatTheTableAllows() {
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(
                    use ->
                        !MAY_USE
                            .getOrDefault(part(use.getOriginClass()), List.of())
                            .contains(part(use.getTargetClass())))
                .map(use -> use.getDescription()))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void whatJudgesTouchesNoNetworkOrProcess() {
    String[] pure =
        Stream.of("text secret yaml facts advice workflow audit report render".split(" "))
            .map(name -> ROOT + "." + name + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAnyPackage(pure)
        .should()
        .dependOnClassesThat(
            describe(
                "reach the network or a process",
                type -> OUTSIDE.matcher(type.getName()).matches()))
        .check(CLASSES);
  }
}
