package dev.runnerprobe.testing.forge;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import java.util.Map;

/** Replies for a {@link FakeForge} to give. */
public final class Replies {
  private Replies() {}

  public static ResponseDefinitionBuilder json(int status, Object body) {
    return aResponse()
        .withStatus(status)
        .withHeader("Content-Type", "application/json; charset=utf-8")
        .withBody(Bodies.JSON.valueToTree(body).toString());
  }

  public static ResponseDefinitionBuilder error(int status, String message) {
    return json(status, Map.of("message", message, "documentation_url", Bodies.SITE + "/docs"));
  }

  public static ResponseDefinitionBuilder notFound() {
    return error(404, "Not Found");
  }

  public static ResponseDefinitionBuilder text(int status, String body) {
    return aResponse().withStatus(status).withHeader("Content-Type", "text/plain").withBody(body);
  }

  public static ResponseDefinitionBuilder redirect(int status, String location) {
    return aResponse().withStatus(status).withHeader("Location", location);
  }

  public static ResponseDefinitionBuilder dropped() {
    return aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER);
  }
}
