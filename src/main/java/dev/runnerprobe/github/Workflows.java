package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Reads and dispatches a repository's workflows. */
public final class Workflows {
  private static final String RUN_DETAILS = "return_run_details";

  private final Client client;
  private final Repository repository;
  private boolean asksForDetails = true;

  public Workflows(Client client) {
    this.client = client;
    this.repository = client.repository();
  }

  public String defaultBranch() throws InterruptedException {
    Reply reply = client.get(Purpose.REPOSITORY, repository.url());
    // Gitea answers a dispatch to such a repository with a bare 500.
    if (reply.json().path("empty").asBoolean()) {
      throw new ForgeException(
          FindingKind.WORKFLOW_NOT_FOUND,
          "Nothing has been pushed to " + repository + " yet.",
          null,
          "Run \"runnerprobe init\", then commit and push.");
    }
    String branch = reply.field("default_branch");
    if (branch == null) {
      throw client.unreadable(Purpose.REPOSITORY);
    }
    return branch;
  }

  /** The workflow's text at a ref; null where it is missing or the token may not read files. */
  public @Nullable String source(String file, String ref) throws InterruptedException {
    for (String folder :
        repository.server().isGitea() ? List.of(".gitea", ".github") : List.of(".github")) {
      HttpUrl url = repository.url("contents", folder, "workflows", file);
      try {
        return decode(
            client.get(Purpose.CONTENTS, url.newBuilder().addQueryParameter("ref", ref).build()));
      } catch (ForgeException e) {
        if (!e.isDenied()) {
          throw e;
        }
      }
    }
    return null;
  }

  private @Nullable String decode(Reply reply) {
    String content = reply.field("content");
    try {
      return content == null ? null : Decoding.text(Base64.getMimeDecoder().decode(content));
    } catch (IllegalArgumentException notBase64) {
      throw client.unreadable(Purpose.CONTENTS);
    }
  }

  /**
   * Starts a run, and returns it where the server names it. After a transient {@link
   * ForgeException} there may be a run anyway.
   */
  public @Nullable Run dispatch(String file, String ref, Map<String, String> inputs)
      throws InterruptedException {
    ObjectNode body = JsonNodeFactory.instance.objectNode().put("ref", ref);
    inputs.forEach(body.putObject("inputs")::put);
    if (asksForDetails) {
      body.put(RUN_DETAILS, true);
    }
    HttpUrl url = repository.url("actions", "workflows", file, "dispatches");
    try {
      Reply reply = client.write(Purpose.DISPATCH, "POST", url, body, false);
      long id = reply.json().path("workflow_run_id").asLong();
      return id == 0 ? null : new Run(id, "queued", "", "", "", "", "", reply.field("html_url"));
    } catch (ForgeException e) {
      // Enterprise Server before 3.21 refuses the key, and makes no run.
      if (asksForDetails && e.status() / 100 == 4 && e.explanation().contains(RUN_DETAILS)) {
        asksForDetails = false;
        return dispatch(file, ref, inputs);
      }
      throw e;
    }
  }
}
