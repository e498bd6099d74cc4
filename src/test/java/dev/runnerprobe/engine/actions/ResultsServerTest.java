package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real clients of {@link ToolkitTest} seldom or never send. */
class ResultsServerTest {
  private static final OkHttpClient HTTP = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
  private static final byte[] NONE = new byte[0];

  @TempDir Path folder;
  private CacheStore store;
  private ResultsServer server;
  private String url;
  private String token;

  private record Reply(int status, String body) {
    JsonNode json() throws IOException {
      return Json.MAPPER.readTree(body);
    }

    String field(String name) throws IOException {
      return json().path(name).asText();
    }
  }

  @BeforeEach
  void start() throws IOException {
    store = new CacheStore(folder.resolve("store"), "repository", 25);
    startRun("tmp/1");
  }

  private void startRun(String run) throws IOException {
    server = new ResultsServer(new Artifacts(folder.resolve(run).resolve("artifacts")), store);
    url = server.variables().get("ACTIONS_RESULTS_URL");
    token = server.variables().get("ACTIONS_RUNTIME_TOKEN");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static Reply send(String method, String address, byte[] body, String... headers)
      throws IOException {
    Request request =
        new Request.Builder()
            .url(address)
            .headers(Headers.of(headers))
            .header("Connection", "close")
            .method(method, method.equals("GET") ? null : RequestBody.create(body))
            .build();
    try (Response response = HTTP.newCall(request).execute()) {
      return new Reply(response.code(), response.body().string());
    }
  }

  private static int put(String address, String body) throws IOException {
    return send("PUT", address, body.getBytes(UTF_8)).status();
  }

  /** The JSON has ' for each quote. */
  private Reply call(String method, String json) throws IOException {
    String service = method.contains("Cache") ? "CacheService/" : "ArtifactService/";
    return send(
        "POST",
        url + "twirp/github.actions.results.api.v1." + service + method,
        json.replace('\'', '"').getBytes(UTF_8),
        "Authorization",
        "Bearer " + token);
  }

  private Reply cache(String method, String key, int size) throws IOException {
    return call(method, "{'version': 'v', 'key': '%s', 'size_bytes': '%d'}".formatted(key, size));
  }

  private String reserve(String key) throws IOException {
    return cache("CreateCacheEntry", key, 0).field("signed_upload_url");
  }

  private Reply save(String key, String content) throws IOException {
    put(reserve(key), content);
    return cache("FinalizeCacheEntryUpload", key, content.length());
  }

  private String find(String key) throws IOException {
    return cache("GetCacheEntryDownloadURL", key, 0).field("signed_download_url");
  }

  private Reply upload(byte[] content, String more) throws IOException {
    send("PUT", call("CreateArtifact", "{'name': 'a'}").field("signed_upload_url"), content);
    return call("FinalizeArtifact", "{'name': 'a'" + more + "}");
  }

  private static byte[] zip(String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(name));
    }
    return bytes.toByteArray();
  }

  @Test
  void aCallNeedsThisRunsToken() throws IOException {
    String earlier = token;
    server.close();
    startRun("tmp/2");
    assertThat(url).startsWith("http://127.0.0.1:");
    assertThat(send("GET", url, NONE).status()).isEqualTo(401);
    token = earlier;
    assertThat(call("ListArtifacts", "{}").field("code")).isEqualTo("unauthenticated");
  }

  @Test
  void anAddressNeedsItsOwnSignatureAndServesOnePurpose() throws IOException {
    String writing = reserve("a");
    String bare = writing.replaceFirst("\\?.*", "");
    assertThat(put(bare, "x")).isEqualTo(403);
    assertThat(put(bare + reserve("b").replaceFirst(".*\\?", "?"), "x")).isEqualTo(403);
    assertThat(put(writing, "x")).isEqualTo(201);
    assertThat(send("GET", writing, NONE).status()).isEqualTo(403);
    cache("FinalizeCacheEntryUpload", "a", 1);
    assertThat(put(writing, "y")).isEqualTo(403);
    assertThat(put(find("a"), "y")).isEqualTo(403);
    assertThat(send("GET", find("a") + "x", NONE).status()).isEqualTo(403);
    assertThat(send("GET", find("a"), NONE).body()).isEqualTo("x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          MigrateArtifact | {} | 404 | does not serve
          ListArtifacts | { | 400 | not JSON
          CreateArtifact | [] | 400 | name is required
          CreateArtifact | {'name': '..'} | 400 | allows no '..'
          CreateArtifact | {'name': 'a/b'} | 400 | allows no '/'
          FinalizeArtifact | {'name': 'a'} | 404 | no upload
          DeleteArtifact | {'name': 'a'} | 404 | no artifact is named a
          CreateCacheEntry | {'key': 'a'} | 400 | version is required
          FinalizeCacheEntryUpload | {'key': 'a', 'version': 'v'} | 404 | no upload
          """)
  void aBadCallIsNamed(String method, String json, int status, String message) throws IOException {
    Reply reply = call(method, json);
    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.field("msg")).contains(message);
  }

  @Test
  void blocksAreJoinedInTheOrderOfTheirList() throws IOException {
    String address = reserve("a");
    put(address + "&comp=block&blockid=%2B%2F%3D", "two");
    put(address + "&comp=block&blockid=AA", "cut");
    put(address + "&comp=block&blockid=AA", "one ");
    String commit = address + "&comp=blocklist";
    assertThat(put(commit, "<BlockList><Latest>BB</Latest></BlockList>")).isEqualTo(400);
    assertThat(put(commit, "<!DOCTYPE BlockList []><BlockList/>")).isEqualTo(400);
    assertThat(put(address + "&comp=lease", "")).isEqualTo(400);
    put(commit, "<BlockList><Latest>AA</Latest> <Latest>+/=</Latest></BlockList>");
    cache("FinalizeCacheEntryUpload", "a", 7);
    assertThat(send("GET", find("a"), NONE).body()).isEqualTo("one two");
  }

  @ParameterizedTest
  @CsvSource({
    "Range, 2-4, 206, 234",
    "x-ms-range, 8-99, 206, 89",
    "Range, 7-, 206, 789",
    "Range, 10-, 416, ''",
    "Range, -2, 200, 0123456789"
  })
  void aRangeIsServed(String header, String range, int status, String body) throws IOException {
    save("a", "0123456789");
    assertThat(send("GET", find("a"), NONE, header, "bytes=" + range))
        .isEqualTo(new Reply(status, body));
  }

  @Test
  void aKeyIsHeldWhileItIsUploadedAndFreedIfThatFails() throws IOException {
    put(reserve("a"), "short");
    assertThat(reserve("a")).isEmpty();
    assertThat(cache("FinalizeCacheEntryUpload", "a", 9).field("msg")).contains("5 bytes", "not 9");
    assertThat(save("a", "x".repeat(26)).field("msg")).contains("the limit is 25");
    assertThat(store.folder()).isEmptyDirectory();
    assertThat(save("a", "whole").field("ok")).isEqualTo("true");
  }

  @Test
  void oneLimitHoldsForTheToolkitAndTheBuiltInAction() throws IOException {
    save("used", "0123456789");
    Path file = Files.writeString(folder.resolve("file"), "0123456789");
    store.save("file", "built-in", Map.of(file, Path.of("HOME/file")));
    find("used");
    save("new", "0123456789");
    assertThat(store.find("file", List.of("built-in"))).isEmpty();
    assertThat(List.of(find("used"), find("new"))).doesNotContain("");
  }

  @Test
  void runsShareCachesOnlyWhereTheirFoldersLieSideBySide() throws IOException {
    save("a", "x");
    server.close();
    startRun("deeper/tmp/2");
    assertThat(find("a")).isEmpty();
    server.close();
    startRun("tmp/3");
    assertThat(find("a")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", "in/../../out", "nul\0"})
  void aZipEntryCannotLeaveItsArtifact(String name) throws IOException {
    assertThat(upload(zip(name), "").field("msg")).contains("outside the artifact");
    assertThat(folder.resolve("tmp/1/artifacts")).isEmptyDirectory();
  }

  @Test
  void aDamagedUploadLeavesTheNameFreeAndAnAbsoluteEntryStaysInside() throws IOException {
    assertThat(upload(new byte[30], "").field("msg")).contains("not a zip file");
    assertThat(upload(zip("x"), ", 'hash': 'sha256:0'").field("msg")).contains("another hash");
    Path outside = folder.resolve("outside");
    assertThat(upload(zip(outside.toString()), "").field("artifact_id")).isEqualTo("1");
    assertThat(outside).doesNotExist();
    assertThat(folder.resolve("tmp/1/artifacts/a" + outside)).isEmptyFile();
  }

  @Test
  void closingEndsTheServerAndDropsWhatIsUnfinished() throws IOException {
    put(reserve("a"), "x");
    server.close();
    assertThat(store.folder()).isEmptyDirectory();
    assertThatThrownBy(() -> find("a")).isInstanceOf(ConnectException.class);
    assertThatThrownBy(server::variables).hasMessage("the run has ended");
  }

  @ParameterizedTest
  @CsvSource({
    "no_proxy=a, ''",
    "ALL_PROXY=p, 'no_proxy=127.0.0.1'",
    "https_proxy=p no_proxy=a, 'no_proxy=a,127.0.0.1'",
    "http_proxy=p no_proxy=a NO_PROXY=b, 'NO_PROXY=b,127.0.0.1'"
  })
  void loopbackJoinsTheUsersOwnExceptionsToAProxy(String given, String added) {
    assertThat(ResultsServer.proxyBypass(Rig.inputs(given.replace("=", ": ").split("(?<!:) "))))
        .hasToString("{" + added + "}");
  }
}
