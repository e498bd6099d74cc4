package dev.runnerprobe.audit;

import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.project.Build;
import dev.runnerprobe.project.BuildNames;
import dev.runnerprobe.project.Project;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.ResolvedText;
import dev.runnerprobe.workflow.ResolvedText.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The builds that jobs compile or publish, on whatever machine. These are sent to no label. */
public final class CompiledBuilds {
  private static final ProfileWords WORDS = new ProfileWords(Set.of(), Map.of());

  private CompiledBuilds() {}

  /** With repeats, in the order of the workflows. */
  public static List<Build> in(List<Plan> plans, CommittedBuilds files) {
    return plans.stream()
        .flatMap(plan -> plan.legs().stream())
        .filter(Leg::mayRun)
        .flatMap(leg -> of(leg, files).stream())
        .toList();
  }

  /** The images that it builds; else its image or version, with its list of GPU targets. */
  private static List<Build> of(Leg leg, CommittedBuilds files) {
    List<ResolvedText> texts = leg.resolvedTexts();
    List<Build> images =
        texts.stream()
            .flatMap(
                script ->
                    script.commands().stream()
                        .filter(
                            command ->
                                DockerCommand.of(command.words())
                                    .filter(docker -> docker.verb().equals("build"))
                                    .isPresent())
                        .flatMap(command -> files.declared(leg, script, command).stream()))
            .toList();
    if (!images.isEmpty()) {
      return images;
    }
    Optional<Build> toolkit =
        Stream.of(Kind.IMAGE, Kind.MATRIX, Kind.WITH, Kind.ENV, Kind.WORKFLOW_ENV)
            .flatMap(kind -> texts.stream().filter(text -> text.kind() == kind))
            .flatMap(text -> named(text).stream())
            .findFirst();
    return texts.stream()
        .filter(ResolvedText::isVariable)
        .flatMap(text -> withTargets(text, toolkit.map(Build::name).orElse(null)).stream())
        .findFirst()
        .or(() -> toolkit)
        .stream()
        .toList();
  }

  private static Optional<Build> withTargets(ResolvedText variable, @Nullable String toolkit) {
    Position position = variable.position(0, "");
    String name = BuildNames.of("workflow", FilenameUtils.getBaseName(position.file()));
    return Project.ofTargets(name, variable.key(), variable.text(), toolkit, position);
  }

  private static Optional<Build> named(ResolvedText text) {
    boolean chooses =
        text.kind() == Kind.IMAGE
            || text.kind() == Kind.MATRIX
            || ProfileWords.holdsBuild(text.key());
    return WORDS
        .inValue(text.key(), text.text())
        .filter(spec -> chooses && ProfileWords.stack(spec) != null)
        .map(spec -> new Build(ProfileDefinition.named(spec), text.position(0, "")));
  }
}
