package dev.runnerprobe.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.OpenApi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every fake GitHub is held to the description as it closes; this shows that the check bites. */
@Tag("slow")
class OpenApiTest extends ForgeFixture {
  @BeforeEach
  void dispatch() throws Exception {
    start(Kind.GITHUB);
    OpenApi.require();
    probe("h100");
  }

  @Test
  void aDispatchAndItsCommentAgreeWithGithubsDescription() {
    context().forge().comment(42, "key", "first");
    context().forge().comment(42, "key", "second");
    assertThat(OpenApi.violations(server.exchanges())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "POST .*/dispatches, ref",
    "GET .*/jobs, runner_name",
    "GET .*/jobs, per_page",
    "GET .*/jobs, actions"
  })
  void aMisspeltNameIsAViolation(String route, String name) {
    Exchange good = server.exchanges(route).get(0);
    UnaryOperator<String> misspell = text -> text.replace(name, name + "x");
    Map<String, String> query = new HashMap<>();
    good.query().forEach((key, value) -> query.put(misspell.apply(key), value));
    Exchange bad =
        new Exchange(
            good.at(),
            good.method(),
            misspell.apply(good.path()),
            query,
            good.headers(),
            misspell.apply(good.body()),
            good.status(),
            misspell.apply(good.reply()),
            false);
    assertThat(OpenApi.violations(List.of(bad))).isNotEmpty().asString().contains(name);
  }
}
