package dev.runnerprobe.project;

import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An {@code environment.yml}: conda's packages, and those under {@code pip:}. */
final class CondaEnvironment {
  private CondaEnvironment() {}

  static boolean isOne(YamlNode document) {
    return document.get("dependencies") instanceof YamlNode.Sequence;
  }

  static List<Requirement> requirements(SourceTree tree, Path file) {
    YamlNode dependencies = Yaml.parse(tree.name(file), tree.text(file)).get("dependencies");
    List<Requirement> found = new ArrayList<>();
    PipInstall pip = new PipInstall(tree, false);
    for (YamlNode item :
        dependencies == null ? List.<YamlNode>of() : dependencies.asList("dependencies")) {
      if (item instanceof YamlNode.Scalar spec) {
        Requirement.ofConda(spec.value(), spec.position()).ifPresent(found::add);
      } else if (item.get("pip") instanceof YamlNode.Sequence lines) {
        for (YamlNode line : lines.items()) {
          if (line instanceof YamlNode.Scalar text) {
            String plain = text.value().strip().replaceFirst("^-r file:", "-r ");
            pip.line(plain, SourceTree.folderOf(file), text.position(), false);
          }
        }
      }
    }
    // pip leaves alone the torch that conda installed under its own name for it.
    boolean hasTorch = found.stream().anyMatch(Requirement::isCondaTorch);
    found.removeIf(each -> hasTorch && each.isPyTorch());
    pip.requirements().stream()
        .filter(each -> !hasTorch || !each.isPyTorch() || each.isTagged())
        .forEach(found::add);
    return found;
  }
}
