package dev.runnerprobe.audit;

import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.ResolvedText;
import dev.runnerprobe.workflow.shell.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The images that jobs build from the project's Dockerfiles, by their tags. */
final class OwnImages {
  private static final Pattern FROM = Pattern.compile("(?im)^FROM +(\\S+)");

  /** Each build that a tag is given to. Most are never run, so they are read only on demand. */
  private final Map<String, List<Supplier<Optional<SentBuild>>>> builds = new HashMap<>();

  private final CommittedBuilds files;

  OwnImages(CommittedBuilds files) {
    this.files = files;
  }

  /** Those of any of these legs, since one workflow may push an image that another runs. */
  static OwnImages of(List<Leg> legs, CommittedBuilds files) {
    OwnImages images = new OwnImages(files);
    for (Leg leg : legs) {
      if (leg.mayRun() && leg.buildsImage()) {
        for (ResolvedText script : leg.resolvedTexts()) {
          script.commands().forEach(command -> images.note(leg, script, command));
        }
      }
    }
    return images;
  }

  void note(Leg leg, ResolvedText script, Script.Command command) {
    DockerCommand docker = DockerCommand.of(command.words()).orElse(null);
    if (docker == null) {
      return;
    }
    List<String> names = docker.arguments();
    if (docker.verb().equals("build")) {
      docker
          .values("-t", "--tag")
          .forEach(tag -> buildsOf(tag).add(() -> built(leg, script, command, docker)));
    } else if (docker.verb().equals("tag") && names.size() == 2 && has(names.get(0))) {
      List<Supplier<Optional<SentBuild>>> target = buildsOf(names.get(1));
      buildsOf(names.get(0)).stream()
          .filter(build -> !target.contains(build))
          .toList()
          .forEach(target::add);
    }
  }

  private List<Supplier<Optional<SentBuild>>> buildsOf(String tag) {
    return builds.computeIfAbsent(key(tag), any -> new ArrayList<>());
  }

  boolean has(String image) {
    return builds.containsKey(key(image));
  }

  /**
   * Named for the image, with what its Dockerfile makes of it. Empty where that is unknown, or the
   * tag is given to different builds.
   */
  Optional<SentBuild> find(String image) {
    List<Supplier<Optional<SentBuild>>> all = builds.getOrDefault(key(image), List.of());
    return all.stream()
        .filter(any -> !image.replace(Script.UNKNOWN, "").matches("\\W*"))
        .findFirst()
        .flatMap(Supplier::get)
        .filter(first -> all.stream().allMatch(other -> shown(other.get()).equals(first.shown())))
        .map(
            build ->
                new SentBuild(
                    image.replace(Script.UNKNOWN, "*") + " (" + build.shown() + ")",
                    build.definition()));
  }

  /** Of a Dockerfile that the job writes itself, only a single base image is read. */
  private Optional<SentBuild> built(
      Leg leg, ResolvedText script, Script.Command command, DockerCommand docker) {
    String file = docker.values("-f", "--file").stream().findFirst().orElse("Dockerfile");
    String written = command.state().files().get(command.state().path(file));
    if (written == null) {
      return files.declared(leg, script, command).map(SentBuild::of);
    }
    List<String> bases = FROM.matcher(written).results().map(from -> from.group(1)).toList();
    return bases.stream()
        .filter(base -> bases.size() == 1 && Profiles.namesGpuBuild(base))
        .map(SentBuild::ofSpec)
        .findFirst();
  }

  private static String shown(Optional<SentBuild> build) {
    return build.map(SentBuild::shown).orElse("");
  }

  private static String key(String image) {
    return image.replaceFirst("^docker\\.io/", "").replaceFirst(":latest$", "");
  }
}
