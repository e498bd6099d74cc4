package dev.runnerprobe.audit;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.Passage;
import dev.runnerprobe.workflow.Passage.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the profiles that one leg sends to labels. A mapping that is in doubt is left out. */
final class Claims {
  private static final Pattern LABEL_KEY =
      Pattern.compile("(?i)(.*[-_])?(runners?|runs[-_]on)([-_](label|labels|name|type))?");
  private static final Pattern LABEL_SUBJECT = Pattern.compile("(?i).*(runner|runs.on|label).*");
  private static final Pattern OTHER_SUBJECT =
      Pattern.compile("(?i).*(runner[._](os|arch|name|environment)|event\\.label|pr_label).*");
  private static final Pattern PLAIN_LABEL = Pattern.compile("[\\w.-]+");
  private static final Pattern SAYS =
      Pattern.compile(
          "(?:echo|printf)\\b(?!.*GITHUB_(?:ENV|OUTPUT)).*|.*\\b(?:uninstall|download|docker build|buildx)\\s.*");

  /** A step that hangs on one of these may be for other machines. */
  private static final Pattern CHOOSES =
      Pattern.compile(
          "(?s).*\\b(runner|env|vars|inputs|matrix|steps(?!\\.[\\w-]+\\.outputs\\.cache-hit))[.\\[].*");

  private final ProfileWords words;
  private final Set<String> knownLabels;
  private final Leg leg;
  private final String owner;
  private final List<Passage> passages;
  private final LabelSet own;
  private final List<Claim> claims = new ArrayList<>();

  private Claims(Leg leg, String owner, ProfileWords words, Set<String> knownLabels) {
    this.words = words;
    this.knownLabels = knownLabels;
    this.leg = leg;
    this.owner = owner;
    this.passages = leg.passages();
    this.own = labels();
  }

  static List<Claim> of(Leg leg, String owner, ProfileWords words, Set<String> knownLabels) {
    if (Boolean.FALSE.equals(leg.slot().runs())) {
      return List.of();
    }
    Claims claims = new Claims(leg, owner, words, knownLabels);
    claims.passages.forEach(claims::read);
    return claims.claims;
  }

  /** A call to another repository's workflow names its runner in an input. */
  private LabelSet labels() {
    List<String> labels = leg.labels();
    if (labels != null || !leg.isCall()) {
      return LabelSet.of(requireNonNullElse(labels, List.of()));
    }
    List<String> given =
        passages.stream()
            .filter(each -> each.kind() == Kind.WITH && LABEL_KEY.matcher(each.key()).matches())
            .map(Passage::text)
            .toList();
    return LabelSet.of(
        given.size() == 1 && PLAIN_LABEL.matcher(given.get(0)).matches() ? given : List.of());
  }

  private void read(Passage passage) {
    if (passage.doubt() != null && CHOOSES.matcher(passage.doubt()).matches()) {
      return;
    }
    if (passage.kind() == Kind.SCRIPT) {
      if (!own.isEmpty() || passage.text().contains("esac")) {
        Script.commands(passage.text()).forEach(command -> read(passage, command));
      }
    } else if (!own.isEmpty() && (passage.kind() != Kind.WORKFLOW_ENV || isUsed(passage))) {
      words
          .inValue(passage.key(), passage.text())
          .ifPresent(
              profile -> claims.add(new Claim(own, profile, passage.position(0, ""), owner)));
    }
  }

  /** A workflow's variable reaches every job; of several such, a job may use any. */
  private boolean isUsed(Passage variable) {
    return passages.stream()
                .filter(
                    each ->
                        each.kind() == Kind.WORKFLOW_ENV
                            && words.inValue(each.key(), each.text()).isPresent())
                .count()
            == 1
        || passages.stream()
            .anyMatch(
                each ->
                    each.kind() == Kind.SCRIPT
                        && each.text()
                            .matches("(?s).*\\$\\{?" + Pattern.quote(variable.key()) + "\\b.*"));
  }

  private void read(Passage script, Script.Command command) {
    if (command.conditional()
        || command.arms().size() > 1
        || SAYS.matcher(command.text()).matches()) {
      return;
    }
    for (LabelSet labels :
        command.arms().isEmpty() ? List.of(own) : labelsOf(command.arms().get(0))) {
      for (ProfileWords.Found found :
          labels.isEmpty() ? List.<ProfileWords.Found>of() : words.inCommand(command.text())) {
        // What an arm decides for a label replaces a default that was set before the table.
        claims.removeIf(
            claim ->
                !command.arms().isEmpty()
                    && claim.labels().equals(labels)
                    && claim.position().line()
                        < script.position(command.offset() + found.offset(), found.piece()).line());
        claims.add(
            new Claim(
                labels,
                found.profile(),
                script.position(command.offset() + found.offset(), found.piece()),
                owner));
      }
    }
  }

  /** The labels that take this arm, if its {@code case} is a table of labels. */
  private List<LabelSet> labelsOf(Script.Arm arm) {
    String subject = resolved(arm.subject());
    if (own.labels().contains(subject.toLowerCase(Locale.ROOT))) {
      return takes(arm, subject) ? List.of(own) : List.of();
    }
    String both = arm.subject() + " " + subject;
    if (!subject.contains("$") || OTHER_SUBJECT.matcher(both).matches()) {
      return List.of();
    }
    boolean isLabel =
        LABEL_SUBJECT.matcher(both).matches()
            || (leg.labels() == null && leg.place().contains(subject));
    boolean mayBeLabel = both.matches("(?i).*(gpu|machine|node|device|\\$\\{?1\\b).*");
    return Stream.concat(
            arm.patterns().stream()
                .filter(pattern -> isLabel && PLAIN_LABEL.matcher(pattern).matches()),
            knownLabels.stream().filter(any -> isLabel || mayBeLabel))
        .distinct()
        // A catch-all arm is not meant for labels that this workflow never sees.
        .filter(label -> takes(arm, label) && !arm.patterns().contains("*"))
        .map(label -> LabelSet.of(List.of(label)))
        .toList();
  }

  /** A variable's value, where the job sets it once. */
  private String resolved(String subject) {
    String bare = subject.replaceAll("[\"']", "");
    String name = bare.replaceAll("^\\$\\{?(\\w+)}?$", "$1");
    List<String> values =
        passages.stream()
            .filter(
                each ->
                    (each.kind() == Kind.ENV || each.kind() == Kind.WORKFLOW_ENV)
                        && each.key().equals(name))
            .map(Passage::text)
            .distinct()
            .toList();
    return !name.equals(bare) && values.size() == 1 ? values.get(0) : bare;
  }

  private static boolean takes(Script.Arm arm, String label) {
    Predicate<String> matches =
        glob ->
            label.matches(
                "\\Q"
                    + glob.replace("\\", "")
                        .replaceAll("\\*+", "\\\\E.*\\\\Q")
                        .replace("?", "\\E.\\Q")
                    + "\\E");
    return arm.patterns().stream().anyMatch(matches) && arm.earlier().stream().noneMatch(matches);
  }
}
