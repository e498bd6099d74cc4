package dev.runnerprobe.engine.preflight;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one leg would do. Each list is for people.
 *
 * @param fetches what it takes from other repositories, each with its commit where that is at hand
 * @param starts its containers, and the images of its Docker actions
 * @param withoutContainers those that {@code --no-container} leaves out
 * @param steps the steps that no condition rules out
 */
public record JobNeeds(
    Map<String, Optional<String>> fetches,
    Set<String> starts,
    List<String> withoutContainers,
    List<String> steps) {
  JobNeeds() {
    this(new LinkedHashMap<>(), new LinkedHashSet<>(), new ArrayList<>(), new ArrayList<>());
  }
}
