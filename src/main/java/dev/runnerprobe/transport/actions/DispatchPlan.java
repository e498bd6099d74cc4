package dev.runnerprobe.transport.actions;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.DispatchInputs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to send for a request, given what the workflow declares.
 *
 * @param read false where the workflow's file could not be read, and its inputs are assumed
 * @param stale why the pushed workflow must not be dispatched at all, if so
 * @param pooled whether the workflow for a pool on Gitea is pushed, and matches this one
 */
record DispatchPlan(
    RunnerRequest request,
    String ref,
    DispatchInputs workflow,
    Routing routing,
    boolean read,
    @Nullable ForgeException stale,
    boolean pooled) {
  /** Means nothing to a shell, quoted or not. */
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.:+/@=-]{0,255}");

  /** For a workflow that is known not to paste the label into a shell. */
  private static final Pattern WIDE =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N} _.:+/@=()-]{0,255}");

  private static final int INPUT_CHARACTERS = 65_535;

  private static final DispatchInputs CONVENTIONAL =
      new DispatchInputs(
          List.of("runner"), List.of(), "runner", true, true, List.of(), null, false, false);

  /** Throws {@link InputException} for what is wrong whatever the server says. */
  static void check(RunnerRequest request) {
    checkLabels(request, !ProbeWorkflow.isOurs(fileName(request)));
    String ref = request.ref();
    if (ref != null && ref.matches("\\s*|\\p{XDigit}{40}|refs/pull/.*")) {
      throw new InputException("--ref '" + ref + "' cannot be dispatched: name a branch or a tag");
    }
    int size =
        request.inputs().entrySet().stream()
            .mapToInt(input -> input.getKey().length() + input.getValue().length())
            .sum();
    if (size > INPUT_CHARACTERS) {
      throw new InputException("the --input values are over the limit of 65,535 characters");
    }
  }

  static boolean canSend(RunnerRequest request, String label) {
    return (ProbeWorkflow.isOurs(fileName(request)) ? WIDE : PLAIN).matcher(label).matches();
  }

  /** The API names a workflow by its file alone, though people type its path. */
  static String fileName(RunnerRequest request) {
    String name = request.workflow().replaceFirst("^.*[/\\\\]", "");
    if (!name.matches("(?i).+\\.ya?ml|\\d+")) {
      throw new InputException(
          "--workflow '%s' is not a workflow's file name, like %s"
              .formatted(request.workflow(), ProbeWorkflow.FILE_NAME));
    }
    return name;
  }

  /** The source is null where the workflow's file could not be read. */
  static DispatchPlan of(
      RunnerRequest request, String ref, @Nullable String source, boolean gitea) {
    ForgeException stale = request.precondition().failure(source, ref);
    if (stale != null) {
      return new DispatchPlan(
          request,
          ref,
          CONVENTIONAL,
          new Routing(fileName(request), "", false, gitea),
          source != null,
          stale,
          false);
    }
    String file = fileName(request);
    boolean ours = file.equals(ProbeWorkflow.FILE_NAME);
    String text = source == null && ours ? ProbeWorkflow.text() : source;
    DispatchInputs workflow = text == null ? CONVENTIONAL : DispatchInputs.parse(file, text);
    if (workflow == null) {
      throw new ForgeException(
          FindingKind.NOT_DISPATCHABLE,
          file + " has no workflow_dispatch trigger at " + ref + ".",
          null,
          "Add workflow_dispatch under \"on:\" and push, or choose another --workflow or --ref.");
    }
    // Our own workflow takes the label through a variable, which it quotes.
    checkLabels(
        request, text == null || (workflow.labelInSteps() && !ProbeWorkflow.isUnedited(text)));
    checkInputs(request, workflow, text != null);
    Routing routing = new Routing(file, requireNonNullElse(text, ""), source != null, gitea);
    return new DispatchPlan(request, ref, workflow, routing, source != null, null, false);
  }

  /** Why the workflow would not run the target where it should; null where it would. */
  @Nullable ForgeException refusal(Target target) {
    try {
      routing.leg(target);
      return stale;
    } catch (ForgeException e) {
      return requireNonNullElse(stale, e);
    }
  }

  /** The dispatches for these jobs, none of which is refused. */
  List<DispatchRequest> requests(List<Target> jobs, Duration hold) {
    List<ProbeJob> legs = jobs.stream().map(routing::leg).toList();
    if (pooled) {
      return legs.stream()
          .distinct()
          .flatMap(leg -> forPool(leg, Collections.frequency(legs, leg), hold).stream())
          .toList();
    }
    // A run's artifacts belong to no job, and without our id a matrix's run could not be found.
    boolean together =
        routing.takesMatrix()
            && legs.size() > 1
            && request.artifact() == null
            && workflow.idInput() != null
            && !request.inputs().containsKey(workflow.idInput());
    return (together ? Routing.matrices(legs) : legs.stream().map(List::of).toList())
        .stream().map(each -> dispatchRequest(each, hold)).toList();
  }

  private List<DispatchRequest> forPool(ProbeJob leg, int count, Duration hold) {
    List<DispatchRequest> requests = new ArrayList<>();
    for (int left = count; left > 0; left -= ProbeWorkflow.POOL_JOBS) {
      int jobs = Math.min(left, ProbeWorkflow.POOL_JOBS);
      DispatchRequest one = dispatchRequest(List.of(leg), jobs == 1 ? Duration.ZERO : hold);
      Map<String, String> inputs = new LinkedHashMap<>(one.inputs());
      inputs.put("jobs", String.valueOf(jobs));
      requests.add(
          jobs == 1
              ? one
              : new DispatchRequest(
                  Collections.nCopies(jobs, leg),
                  true,
                  ProbeWorkflow.POOL_FILE_NAME,
                  ref,
                  inputs,
                  true,
                  one.id()));
    }
    return requests;
  }

  DispatchPlan withPoolWorkflow() {
    return new DispatchPlan(request, ref, workflow, routing, read, stale, true);
  }

  /** Whether several jobs for one label can run at once, and so go to different runners. */
  boolean runsJobsAtOnce() {
    return pooled || !oneByOne();
  }

  /** Whether a dispatch could cancel the one before it. */
  boolean oneByOne() {
    return routing.isGitea() || workflow.exclusive();
  }

  /**
   * Whether a job asks for the very label that is sent, so that the runner list says who takes it.
   */
  boolean sendsLabelsAsTheyAre() {
    return workflow.labelVerbatim() || routing.hasTable();
  }

  /** Whether the workflow writes only to its step summary, and no artifact is to be read. */
  boolean hasUnreadableOutput() {
    return workflow.summaryOnly() && request.artifact() == null;
  }

  boolean runsCases() {
    return fileName(request).equals(ProbeWorkflow.CHECK_FILE_NAME);
  }

  boolean takesSeveralLabels() {
    return routing.takesMatrix();
  }

  /** Whether a job can be sent to labels that were not asked for, but come from the runner list. */
  boolean sends(Target route) {
    return workflow.labelInput() != null
        && refusal(route) == null
        && request.targets().stream()
            .noneMatch(each -> each.name().equalsIgnoreCase(route.name()) && !each.equals(route));
  }

  /** For a label of the runner list, which anyone with a runner can choose. */
  boolean canSend(String label) {
    return PLAIN.matcher(label).matches();
  }

  private static void checkLabels(RunnerRequest request, boolean plain) {
    for (String label :
        request.targets().stream().flatMap(each -> each.labels().stream()).toList()) {
      if (!(plain ? PLAIN : WIDE).matcher(label).matches()) {
        throw new InputException(
            "'%s' is not a plain runner label: use letters, digits and . _ - : + / @ =%s"
                .formatted(
                    label,
                    label.contains(",")
                        ? ", and repeat --runner for several labels. A runner that must have them all needs labels: in the settings"
                        : ", since a workflow may paste it into a shell"));
      }
    }
  }

  private static void checkInputs(RunnerRequest request, DispatchInputs workflow, boolean known) {
    for (String name : request.inputs().keySet()) {
      boolean targets = name.equals("targets") && ProbeWorkflow.isOurs(fileName(request));
      if (targets || name.equalsIgnoreCase(workflow.labelInput())) {
        throw new InputException("--input " + name + " would choose the machine: use --runner");
      }
      if (known && !request.inputsShared() && !workflow.inputs().contains(name)) {
        throw new InputException(
            "%s declares no input '%s'; it declares %s"
                .formatted(fileName(request), name, workflow.inputs()));
      }
    }
  }

  private DispatchRequest dispatchRequest(List<ProbeJob> legs, Duration hold) {
    String file = fileName(request);
    Map<String, String> inputs = new LinkedHashMap<>();
    ProbeJob first = legs.get(0);
    String label = first.sent().get(0);
    if (legs.size() > 1 || first.sent().size() > 1) {
      inputs.put("targets", Routing.json(legs));
    } else if (workflow.labelInput() != null) {
      inputs.put(workflow.labelInput(), label);
    } else if (workflow.fixedLabels().stream().noneMatch(label::equalsIgnoreCase)) {
      throw new InputException(
          "%s cannot be sent to '%s': none of its inputs feeds runs-on".formatted(file, label));
    }
    String id = null;
    if (workflow.idInput() != null && !request.inputs().containsKey(workflow.idInput())) {
      id = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
      inputs.put(workflow.idInput(), id);
    }
    // In another's workflow "canary" may mean something else, so it is only ever switched off.
    if (workflow.inputs().contains("canary")
        && (!request.canary() || workflow.inputs().contains("targets"))) {
      inputs.put("canary", String.valueOf(request.canary()));
    }
    if (!hold.isZero() && workflow.inputs().containsAll(List.of("targets", "hold"))) {
      inputs.put("hold", String.valueOf(hold.toSeconds()));
    }
    request.inputs().entrySet().stream()
        .filter(input -> !request.inputsShared() || workflow.inputs().contains(input.getKey()))
        .forEach(input -> inputs.put(input.getKey(), input.getValue()));
    for (String name : workflow.required()) {
      if (!inputs.containsKey(name)) {
        throw new InputException(
            "%s requires the input '%s': pass --input %s=VALUE".formatted(file, name, name));
      }
    }

    return new DispatchRequest(
        legs, legs.size() > 1, file, ref, inputs, sendsLabelsAsTheyAre(), id);
  }
}
