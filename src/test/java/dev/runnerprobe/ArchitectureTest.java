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

/** Which package may use which, how large a package may be, and that class names are unique. */
class ArchitectureTest {
  private static final String ROOT = "dev.runnerprobe";
  private static final String TABLE =
      """
      finding:
      process:
      text:
      engine.cancel: text
      engine.git: process
      engine.matcher: text text
      facts: text
      file: text
      http: text
      log: text
      secret: text
      workflow.expression: text
      yaml: text
      checks: log secret text yaml
      github: finding http text
      hardware: facts text
      parse.draft: facts log text
      probe: facts text
      workflow.shell: text yaml
      workflow: finding text workflow.expression workflow.shell yaml
      engine.actions: engine.git process text workflow
      engine.container: process text workflow workflow.expression
      engine.preflight: engine.actions engine.container engine.git text workflow workflow.expression
      engine: engine.actions engine.cancel engine.container engine.git engine.matcher engine.preflight process secret text workflow workflow.expression
      parse.tools: facts log parse.draft text
      binary: facts hardware text
      bundle: binary process text
      registry: http process secret text
      profile: binary facts hardware text
      project: facts hardware profile text workflow workflow.shell yaml
      transport: facts finding probe process text
      advice: facts finding hardware profile text
      audit: facts finding hardware profile project text workflow workflow.expression workflow.shell yaml
      kube: facts finding http process text transport
      parse: facts log parse.draft parse.tools text
      transport.actions: facts finding github log probe text transport workflow
      diagnosis: advice facts finding hardware log parse parse.draft text
      report: advice facts finding hardware profile secret text
      fit: advice facts finding hardware profile report text
      config: advice diagnosis finding hardware profile project text yaml
      render: facts report text
      publish: facts finding github render report text
      app: advice audit binary checks config diagnosis engine.git facts file finding github http probe process profile project publish registry render report secret text transport transport.actions workflow
      app.action: app config facts file finding github probe publish report secret text
      app.fit: app config file fit github probe report secret text
      app.heal: app app.history app.probe app.report facts github heal render report secret text transport
      app.history: app config diagnosis facts file finding github history probe publish render report secret text transport
      heal: github text
      history: report text
      app.init: app audit checks config facts file github probe profile project secret text workflow workflow.shell yaml
      app.inspect: advice app config finding profile report text
      app.probe: advice app checks config engine engine.container engine.git facts file finding github kube log parse probe profile publish report secret text transport transport.actions workflow
      app.report: app audit config diagnosis finding github log report secret text transport
      app.workflow: app audit config diagnosis engine engine.actions engine.container engine.git engine.preflight facts file finding parse probe process profile project report secret text workflow
      cli: app app.action app.fit app.heal app.history hardware heal app.init app.inspect app.probe app.report app.workflow kube render report secret text transport workflow
      """;
  private static final Map<String, List<String>> MAY_USE =
      TABLE
          .lines()
          .map(row -> List.of(row.split("[: ]+")))
          .collect(Collectors.toMap(row -> row.get(0), row -> row));
  private static final String PURE =
      """
      text log secret yaml finding facts parse hardware profile advice diagnosis workflow audit fit
      history report render
      """;

  /** OkHttp's ResponseBody is left out: it decodes bytes that are in memory. */
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "java\\.lang\\.(?:Process.*|Runtime)|java\\.net\\.(?!URI|URLEncoder|URLDecoder).*"
              + "|java\\.nio\\.channels\\..*(?:Socket|Datagram).*|(?:javax\\.net|okhttp3(?!\\.ResponseBody)|org\\.kohsuke|io\\.fabric8)\\..*");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  private static String packageOf(JavaClass type) {
    return type.getBaseComponentType().getPackageName().substring(ROOT.length() + 1);
  }

  /** The classes that have a source file of their own. */
  private static Stream<JavaClass> files() {
    return CLASSES.stream()
        .filter(JavaClass::isTopLevelClass)
        .filter(type -> !type.getSimpleName().equals("package-info"));
  }

  @Test
  void theTableListsExactlyThePackages() {
    assertThat(files().map(ArchitectureTest::packageOf).distinct())
        .hasSameElementsAs(MAY_USE.keySet());
  }

  @Test
  void noPackageHasOverFortyFiles() {
    assertThat(
            files()
                .collect(Collectors.groupingBy(ArchitectureTest::packageOf, Collectors.counting())))
        .isNotEmpty()
        .allSatisfy(
            (name, classes) ->
                assertThat(classes + 1)
                    .as("%s, with its package-info", name)
                    .isLessThanOrEqualTo(40));
  }

  @Test
  void noClassNameIsUsedTwice() {
    assertThat(files().map(JavaClass::getSimpleName)).isNotEmpty().doesNotHaveDuplicates();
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
                            .getOrDefault(packageOf(use.getOriginClass()), List.of())
                            .contains(packageOf(use.getTargetClass())))
                .map(use -> use.getDescription()))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void parsingJudgingAndRenderingTouchNoNetworkOrProcess() {
    String[] pure =
        Stream.of(PURE.split("\\s+")).map(name -> ROOT + "." + name + "..").toArray(String[]::new);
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
