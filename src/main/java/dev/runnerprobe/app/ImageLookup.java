package dev.runnerprobe.app;

import dev.runnerprobe.profile.ImageConfig;
import dev.runnerprobe.profile.ImageConfigMissing;
import dev.runnerprobe.profile.ImageConfigs;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.registry.Registries;
import dev.runnerprobe.registry.RegistryException;
import dev.runnerprobe.registry.RegistryImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Adds to a profile what its image's config shows. Each image is looked up once. */
final class ImageLookup {
  private final CommandContext context;
  private final Registries registries;
  private final boolean fetch;
  private final Map<String, UnaryOperator<ProfileDefinition>> known = new HashMap<>();

  ImageLookup(CommandContext context, boolean fetch) {
    this.context = context;
    this.fetch = fetch;
    this.registries =
        new Registries(context.environment(), context.workingFolder(), context.masks());
  }

  synchronized ProfileDefinition withEvidence(ProfileDefinition definition) {
    String image = Profiles.image(definition);
    if (image == null || definition.evidence() != null || Profiles.tablesJudgeImage(definition)) {
      return definition;
    }
    return known.computeIfAbsent(image, this::lookUp).apply(definition);
  }

  private UnaryOperator<ProfileDefinition> lookUp(String image) {
    Runnable done = context.progress().during("looking up " + image);
    try {
      return fetch && !context.timeLimit().isOver()
          ? adding(registries.fetch(image))
          : registries.cached(image).map(ImageLookup::adding).orElse(UnaryOperator.identity());
    } catch (RegistryException failure) {
      boolean absent = failure.kind() == RegistryException.Kind.MISSING;
      return definition ->
          ImageConfigMissing.attach(definition, String.valueOf(failure.getMessage()), absent);
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      return UnaryOperator.identity();
    } finally {
      done.run();
    }
  }

  private static UnaryOperator<ProfileDefinition> adding(RegistryImage image) {
    List<ImageConfig> configs =
        image.variants().stream()
            .map(one -> ImageConfig.of(one.os(), one.architecture(), one.variables()))
            .toList();
    String note = image.stale().isEmpty() ? "" : "judged from the cache, since " + image.stale();
    return definition -> ImageConfigs.attach(definition, image.digest(), configs, note);
  }
}
