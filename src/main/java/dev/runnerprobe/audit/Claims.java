package dev.runnerprobe.audit;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.ResolvedText;
import dev.runnerprobe.workflow.ResolvedText.Kind;
import dev.runnerprobe.workflow.shell.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the profiles that one leg sends to labels. A mapping that is in doubt is left out. */
final class Claims {
  private static final Pattern LABEL_KEY =
      Pattern.compile("(?i)(.*[-_])?(runners?|runs[-_]on)([-_](label|labels|name|type))?");

  /** A job or a step that hangs on one of these may be for other machines. */
  private static final Pattern ASKS_MACHINE =
      Pattern.compile("(?is).*(driver|capabilit|cuda.?ver|vars\\.\\w*cuda).*");

  private static final Pattern CHOOSES =
      Pattern.compile(
          "(?s).*\\b(runner|env|vars|inputs|matrix|steps(?!\\.[\\w-]+\\.outputs\\.cache-hit))[.\\[].*");

  static final String NAMES_NONE =
      "no GPU build was found in its steps; give its label a profile under runners: in the settings";

  /** The variable is the one that holds the profile; else empty. */
  private record Held(Claim claim, String variable) {}

  private final ProfileWords words;
  private final Leg leg;
  private final String file;
  private final List<ResolvedText> resolvedTexts;
  private final LabelSet own;
  private final CaseTable table;
  private final CommandBuilds commands;
  private final List<Held> held = new ArrayList<>();
  private final List<Gap> gaps = new ArrayList<>();

  private Claims(Leg leg, String file, ClaimSearch.Context context) {
    this.words = context.words();
    this.leg = leg;
    this.file = file;
    this.resolvedTexts = leg.resolvedTexts();
    this.own = labels();
    this.table = new CaseTable(leg, resolvedTexts, context.knownLabels());
    this.commands = new CommandBuilds(leg, context.files(), context.images(), this::gap);
  }

  /**
   * The claims of a leg.
   *
   * @param gaps is told why some could not be read
   */
  static List<Claim> of(Leg leg, String file, ClaimSearch.Context context, Consumer<Gap> gaps) {
    if (!leg.mayRun()) {
      return List.of();
    }
    if (leg.isUnplaced()) {
      String reason = "its labels are known only at run time";
      gaps.accept(new Gap("", file, leg.topLevelJobId(), reason, leg.job().id().position()));
    }
    // Most jobs are hosted, and can matter only through a table of labels.
    if (!leg.isCall() && LabelSet.of(leg).isEmpty() && !leg.fileHas("esac")) {
      return List.of();
    }
    Claims claims = new Claims(leg, file, context);
    List<Claim> all = claims.read();
    boolean uncertain = mayBeForOthers(leg);
    if (uncertain) {
      all.forEach(claim -> claims.gap(inDoubt(claim.profile()), claim.position()));
    }
    if (claims.gaps.isEmpty() && claims.isOnGpus() && !claims.commands.onlyPublishes()) {
      // This is dropped if any leg of the job has a claim on these labels.
      String reason = claims.commands.onlyDelegates() ? RemoteWork.REASON : NAMES_NONE;
      claims.gap(reason, leg.job().id().position());
    }
    claims.gaps.stream().filter(any -> claims.mayHaveGpus(claims.own)).forEach(gaps);
    return uncertain ? List.of() : all;
  }

  /** A job's condition may choose among machines, or among the labels that a script may give it. */
  private static boolean mayBeForOthers(Leg leg) {
    String condition = leg.slot().runs() == null ? leg.slot().condition() : "";
    return ASKS_MACHINE.matcher(condition).matches()
        || (!leg.derivation().way().isEmpty()
            && leg.job().strategy() == null
            && !LabelSet.of(leg).isEmpty()
            && condition.matches("(?s).*\\b(inputs|vars)[.\\[].*"));
  }

  static String inDoubt(String profile) {
    return "only a run can tell whether it uses " + profile;
  }

  private List<Claim> read() {
    resolvedTexts.forEach(this::read);
    if (commands.onlyPublishes()) {
      gaps.clear();
      return List.of();
    }
    if (commands.onlyDelegates() && !isOnGpus()) {
      gaps.clear();
      if (!held.isEmpty()) {
        gap(RemoteWork.REASON, leg.job().id().position());
      }
      return List.of();
    }
    for (CommandBuilds.Use use : commands.uses()) {
      SentBuild build = use.build();
      boolean assumed = use.way() == CommandBuilds.Way.DEFAULT;
      boolean known =
          held.stream()
              .map(Held::claim)
              .anyMatch(
                  claim -> claim.labels().equals(own) && claim.profile().equals(build.shown()));
      if (!known && !(assumed && isForOthers(build))) {
        boolean explicit =
            use.way() == CommandBuilds.Way.IMAGE && build.shown().equals(build.definition().name());
        held.add(new Held(claim(own, build, use.position(), assumed, explicit), ""));
      }
    }
    List<Claim> all =
        held.stream().map(Held::claim).filter(claim -> mayHaveGpus(claim.labels())).toList();
    // A profile that the job states takes precedence over an input's default that it may not use.
    boolean stated = all.stream().anyMatch(claim -> !claim.assumed() && claim.labels().equals(own));
    return all.stream()
        .filter(claim -> !stated || !claim.assumed() || !claim.build().pins().isEmpty())
        .toList();
  }

  private boolean isForOthers(SentBuild build) {
    Vendor vendor = Profiles.vendor(build.definition());
    return InputDefaults.isForOthers(build.definition(), leg, own)
        || held.stream()
            .anyMatch(each -> !Objects.equals(Profiles.vendor(each.claim.build()), vendor));
  }

  private boolean isOnGpus() {
    return commands.givesGpus() || own.labels().stream().anyMatch(Profiles::namesAccelerator);
  }

  private boolean mayHaveGpus(LabelSet labels) {
    return !labels.isEmpty()
        && (!labels.isBuilder() || (labels.equals(own) && commands.givesGpus()));
  }

  /** A call to another repository's workflow names its runner in an input. */
  private LabelSet labels() {
    if (!leg.isCall()) {
      return LabelSet.of(leg);
    }
    List<String> given =
        resolvedTexts.stream()
            .filter(each -> each.kind() == Kind.WITH && LABEL_KEY.matcher(each.key()).matches())
            .map(ResolvedText::text)
            .toList();
    return LabelSet.of(
        given.size() == 1 && CaseTable.PLAIN_LABEL.matcher(given.get(0)).matches()
            ? given
            : List.of());
  }

  private void read(ResolvedText resolved) {
    if (!own.isEmpty()) {
      commands.read(resolved);
    }
    if (resolved.kind() == Kind.SCRIPT) {
      readScript(resolved);
    } else if (!own.isEmpty() && resolved.kind() != Kind.IMAGE && resolved.kind() != Kind.ACTION) {
      if (resolved.text().contains("${{") && ProfileWords.holdsBuild(resolved.key())) {
        gap(resolved.key() + " is known only at run time", resolved.position(0, ""));
      }
      words
          .inValue(resolved.key(), resolved.text())
          .filter(profile -> !resolved.isVariable() || isUsed(resolved, profile))
          .filter(profile -> resolved.kind() != Kind.MATRIX || !isUnusedImage(profile))
          .ifPresent(profile -> addValue(resolved, profile));
    }
  }

  /** A matrix that several jobs share may hold an image for only some of them. */
  private boolean isUnusedImage(String profile) {
    return profile.contains("/")
        && resolvedTexts.stream()
            .noneMatch(each -> each.kind() != Kind.MATRIX && each.text().contains(profile));
  }

  private void addValue(ResolvedText value, String profile) {
    if (isDoubtful(value)) {
      gap(inDoubt(profile), value.position(0, ""));
      return;
    }
    if (InputDefaults.isOnlyInSkippedBranches(value)) {
      return;
    }
    InputDefaults.Use use =
        InputDefaults.isDefault(leg, value)
            ? InputDefaults.use(value, resolvedTexts)
            : InputDefaults.Use.SEEN;
    boolean assumed = use == InputDefaults.Use.ASSUMED;
    ProfileDefinition build = words.definition(profile);
    if (use == InputDefaults.Use.SEEN || (assumed && !InputDefaults.isForOthers(build, leg, own))) {
      add(own, SentBuild.of(build), value.position(0, ""), value.key(), assumed);
    }
  }

  /** Whether it hangs on a condition that may choose among machines. */
  static boolean isDoubtful(ResolvedText resolved) {
    String condition = requireNonNullElse(resolved.doubt(), "");
    return CHOOSES.matcher(condition).matches() || ASKS_MACHINE.matcher(condition).matches();
  }

  /**
   * A variable that no script names is for the programs that they start, unless others compete with
   * it.
   */
  private boolean isUsed(ResolvedText variable, String profile) {
    Pattern use = variable.reference();
    if (resolvedTexts.stream()
        .anyMatch(each -> each.kind() == Kind.SCRIPT && use.matcher(each.text()).find())) {
      return true;
    }
    boolean forOtherJobs = variable.kind() == Kind.WORKFLOW_ENV && variable.isReadInItsFile();
    return !forOtherJobs
        && resolvedTexts.stream()
            .filter(each -> each.isVariable() && !each.key().equals(variable.key()))
            .flatMap(each -> words.inValue(each.key(), each.text()).stream())
            .allMatch(
                other -> Objects.equals(ProfileWords.stack(other), ProfileWords.stack(profile)));
  }

  private void readScript(ResolvedText script) {
    boolean hasLabels = !own.isEmpty() || script.text().contains("esac");
    if (hasLabels && words.mayShow(script.text())) {
      boolean doubtful = isDoubtful(script);
      script.commands().forEach(command -> readCommand(script, command, doubtful));
    }
  }

  private void readCommand(ResolvedText script, Script.Command command, boolean doubtful) {
    List<LabelSet> armLabels =
        command.arms().isEmpty() ? List.of(own) : table.labelsOf(command.arms().get(0));
    boolean sure = !doubtful && !command.conditional() && command.arms().size() <= 1;
    for (ProfileWords.Found found : words.inCommand(command)) {
      // An arm that no known label takes may still run here.
      if (armLabels.isEmpty() || armLabels.contains(own)) {
        forget(found.variable());
      }
      Position position = script.position(command.offset() + found.offset(), found.piece());
      if (!sure || armLabels.isEmpty()) {
        gap(inDoubt(found.profile()), position);
        continue;
      }
      SentBuild build = SentBuild.of(words.definition(found.profile()));
      armLabels.forEach(labels -> add(labels, build, position, found.variable(), false));
    }
  }

  /** A variable that is set again, or may be, no longer holds its first value. */
  private void forget(String variable) {
    if (!variable.isEmpty()) {
      held.removeIf(old -> old.variable.equals(variable) && old.claim.labels().equals(own));
    }
  }

  private void add(
      LabelSet labels, SentBuild build, Position position, String variable, boolean assumed) {
    held.add(new Held(claim(labels, build, position, assumed, true), variable));
  }

  private Claim claim(
      LabelSet labels, SentBuild build, Position position, boolean assumed, boolean written) {
    boolean explicit =
        written
            && (!labels.equals(own) || !leg.derivation().fromOutputs())
            && words.spellsProfile(build.shown());
    return new Claim(
        labels,
        build.shown(),
        build.definition(),
        position,
        file,
        leg.topLevelJobId(),
        assumed,
        explicit);
  }

  private void gap(String reason, Position position) {
    gaps.add(new Gap(own.toString(), file, leg.topLevelJobId(), reason, position));
  }
}
