package dev.runnerprobe.github;

import dev.runnerprobe.finding.FindingKind;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Gives each refusal of the forge its cause and fix. */
final class ErrorExplainer {
  /** A refusal that the server's words identify. */
  private record Known(String words, FindingKind kind, String cause, String fix) {}

  private static final List<Known> KNOWN =
      List.of(
          new Known(
              "unexpected inputs",
              FindingKind.INPUT_REFUSED,
              "The workflow at this ref does not declare an input that was sent.",
              "Drop that --input, or run \"runnerprobe init\" and push to upgrade the workflow."),
          new Known(
              "required input",
              FindingKind.INPUT_REFUSED,
              "The workflow requires an input that was not sent.",
              "Pass it with --input NAME=VALUE."),
          new Known(
              "allowed values",
              FindingKind.INPUT_REFUSED,
              "A value is not among the options of the workflow's input.",
              "Use one of the input's options, or add this one to the workflow."),
          new Known(
              "'workflow_dispatch' trigger",
              FindingKind.NOT_DISPATCHABLE,
              "The workflow has no workflow_dispatch trigger at this ref.",
              "Add workflow_dispatch under \"on:\" and push, or choose another --ref."),
          new Known(
              "no ref found|ref .*(doesn't|does not) exist",
              FindingKind.REF_NOT_FOUND,
              "The ref is not a branch or tag of the repository.",
              "Push it, or give --ref a branch or tag; a SHA or a pull request's ref cannot run."),
          new Known(
              "disabled workflow|workflow is disabled",
              FindingKind.WORKFLOW_DISABLED,
              "The workflow is disabled.",
              "Enable it on the repository's Actions page, or with \"gh workflow enable\"."),
          new Known(
              "issue does not exist",
              FindingKind.ISSUE_NOT_FOUND,
              "The repository has no issue or pull request of that number.",
              "Check the number after --comment."),
          new Known(
              "is locked",
              FindingKind.ISSUE_LOCKED,
              "The issue or pull request is locked.",
              "Unlock it, so that it can take comments."),
          new Known(
              "body is too long",
              FindingKind.COMMENT_TOO_LONG,
              "The comment is longer than this server allows.",
              "Probe fewer labels for each comment."),
          new Known(
              "saml enforcement",
              FindingKind.PERMISSION_DENIED,
              "The organization requires single sign-on for this token.",
              "Authorize the token for the organization, in the token's settings."),
          new Known(
              "(is|was) archived",
              FindingKind.PERMISSION_DENIED,
              "The repository is archived, and so read-only.",
              "Unarchive it, or choose another with --repo."),
          new Known(
              "api.version",
              FindingKind.API_VERSION,
              "The server does not offer version " + Client.API_VERSION + " of the API.",
              "Upgrade runnerprobe, or the server if it is the older one."));

  private final Repository repository;
  private final Authentication token;

  ErrorExplainer(Repository repository, Authentication token) {
    this.repository = repository;
    this.token = token;
  }

  ForgeException explain(Purpose purpose, Reply reply) {
    Known known = identify(purpose, reply);
    return new ForgeException(
        known.kind.found(known.cause, evidence(reply), known.fix), reply.status());
  }

  String evidence(Reply reply) {
    String words = token.hideIn(reply.message());
    return "HTTP " + reply.status() + (words.isEmpty() ? "" : ": " + StringUtils.left(words, 400));
  }

  private Known identify(Purpose purpose, Reply reply) {
    for (Known known : KNOWN) {
      if (Pattern.compile("(?i)" + known.words).matcher(reply.message()).find()) {
        return known;
      }
    }
    if (reply.status() >= 500 || reply.status() == 408) {
      return byStatus(
          FindingKind.FORGE_UNAVAILABLE,
          "The server failed when asked to " + purpose.action + ".",
          "Try again later; if it lasts, see the server's status page.");
    }
    if (purpose == Purpose.APP && (reply.status() == 401 || reply.status() == 404)) {
      return appRefused(reply);
    }
    return switch (reply.status()) {
      case 401 ->
          byStatus(
              FindingKind.BAD_TOKEN,
              "%s rejects %s: it is wrong, expired or revoked.".formatted(host(), token),
              "Renew the token for this host. An App's token lasts one hour; with --app-id and --app-key it is renewed.");
      case 403 ->
          byStatus(
              FindingKind.PERMISSION_DENIED,
              "The token may not %s in %s.".formatted(purpose.action, repository),
              grant(purpose)
                  + " A pull_request run from a fork has a read-only token, and a workflow's"
                  + " GITHUB_TOKEN works in its own repository only.");
      case 404 -> notFound(purpose);
      case 410 -> gone(purpose);
      default ->
          byStatus(
              FindingKind.FORGE_REFUSED,
              "The server refused to " + purpose.action + ".",
              "Read its message, and check that " + repository.server() + " is the API's address.");
    };
  }

  private Known appRefused(Reply reply) {
    // GitHub answers 404 for an unknown App too, and then calls it an integration.
    return reply.status() == 404 && !reply.message().contains("Integration")
        ? byStatus(
            FindingKind.APP_NOT_INSTALLED,
            "%s is not installed on %s."
                .formatted(StringUtils.capitalize(token.toString()), repository),
            "Install it on that repository, from the App's settings page, or check --repo.")
        : byStatus(
            FindingKind.BAD_TOKEN,
            "%s rejects the sign-in of %s.".formatted(host(), token),
            "Check that --app-key is a current key of the App in --app-id, and that this machine's clock is right.");
  }

  private Known notFound(Purpose purpose) {
    return switch (purpose) {
      case DISPATCH ->
          byStatus(
              FindingKind.WORKFLOW_NOT_FOUND,
              "The workflow was not found on the default branch of %s%s, or the token cannot see it."
                  .formatted(repository, repository.server().isGitea() ? " or at this ref" : ""),
              "Run \"runnerprobe init\" and push the workflow to the default branch, or check"
                  + " --workflow and --ref. "
                  + grant(purpose));
      case REPOSITORY ->
          byStatus(
              FindingKind.REPOSITORY_NOT_FOUND,
              "%s has no repository %s that the token can see.".formatted(host(), repository),
              (repository.server().lacksApiPath()
                      ? "End --api-url with /api/v1 for Gitea, or with /api/v3 for Enterprise Server. "
                      : "")
                  + "Check --repo and --api-url, and that "
                  + token
                  + " has access to it.");
      case LABELS, ORGANIZATION_LABELS ->
          byStatus(
              FindingKind.PERMISSION_DENIED,
              "The token may not " + purpose.action + ", or the runner was removed.",
              grant(purpose));
      case COMMENT ->
          byStatus(
              FindingKind.ISSUE_NOT_FOUND,
              repository + " has no issue or pull request of that number that the token can see.",
              "Check the number after --comment. " + grant(purpose));
      default ->
          byStatus(
              FindingKind.NOT_FOUND,
              "The server found nothing when asked to " + purpose.action + ".",
              "It may have been deleted: dispatch again. " + grant(purpose));
    };
  }

  private static Known gone(Purpose purpose) {
    return switch (purpose) {
      case COMMENT ->
          byStatus(
              FindingKind.ISSUE_NOT_FOUND,
              "The issue was deleted, or the repository has issues disabled.",
              "Give --comment another number, or enable issues.");
      case DASHBOARD ->
          byStatus(
              FindingKind.ISSUES_DISABLED,
              "The repository has issues disabled.",
              "Enable them, or use --baseline with a saved report.");
      case LOG, ARTIFACT ->
          byStatus(
              FindingKind.EXPIRED,
              "The " + (purpose == Purpose.LOG ? "log" : "artifact") + " has expired.",
              "Dispatch again, and check the repository's retention setting.");
      default ->
          byStatus(
              FindingKind.API_VERSION,
              "The server no longer offers the route to " + purpose.action + ".",
              "Upgrade runnerprobe; it asks for API version " + Client.API_VERSION + ".");
    };
  }

  private String grant(Purpose purpose) {
    if (repository.server().isGitea()) {
      String scope =
          purpose == Purpose.COMMENT || purpose == Purpose.DASHBOARD
              ? "write:issue"
              : "write:repository";
      return "Give %s the scope %s.".formatted(token, scope);
    }
    if (token instanceof GitHubApp) {
      return "Give %s the permission %s, and accept the change in its installation."
          .formatted(token, purpose.permission);
    }
    return "Give %s the permission %s; a classic token needs the scope %s."
        .formatted(
            token,
            purpose.permission,
            purpose == Purpose.ORGANIZATION_LABELS ? "admin:org" : "repo");
  }

  private String host() {
    return repository.server().host();
  }

  private static Known byStatus(FindingKind kind, String cause, String fix) {
    return new Known("", kind, cause, fix);
  }
}
