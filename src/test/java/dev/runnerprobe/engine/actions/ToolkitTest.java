package dev.runnerprobe.engine.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Toolkit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The real npm packages against {@link ResultsServer}. Node is slow to load them: few, long tests.
 */
@Tag("slow")
class ToolkitTest {
  private static final String PRELUDE =
      """
      import fs from 'node:fs';
      const say = (...words) => console.log('>', ...words);
      const attempt = work => work.catch(error => say(error.message.replace(/.*\\(4/, '(4')));
      """;

  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void start() throws Exception {
    rig = new Rig(folder);
    Files.createSymbolicLink(rig.root.resolve("node_modules"), Toolkit.modules());
  }

  @AfterEach
  void stop() {
    rig.actions.close();
  }

  private List<String> run(Rig.Job job, String script) throws Exception {
    return run(job, "node", script);
  }

  /** Returns what the script says, and the toolkit's warnings and errors. */
  private List<String> run(Rig.Job job, String node, String script) throws Exception {
    Path action = Files.writeString(job.temp.resolve("action.mjs"), PRELUDE + script);
    rig.env.putAll(rig.actions.results().variables());
    rig.env.putAll(
        Map.of("GITHUB_WORKSPACE", job.workspace.toString(), "RUNNER_TEMP", job.temp.toString()));
    return job.sh(node + " " + action)
        .lines()
        .filter(line -> line.matches("(> |::warning|::error).*"))
        .map(line -> line.replaceFirst("^> ", ""))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"@actions/cache", "cache-4"})
  void aCacheLastsIntoTheNextRun(String release) throws Exception {
    String load = "import * as cache from '" + release + "';\n";
    Rig.Job first = rig.job().with("deps/a");
    first.sh("chmod +x deps/a; mkdir ~/.pip; echo wheel >~/.pip/b");
    assertThat(
            run(
                first,
                load
                    + """
                    const paths = ['deps', '~/.pip'];
                    say(cache.isFeatureAvailable(), await cache.restoreCache(paths, 'deps-1'));
                    say(await cache.saveCache(paths, 'deps-1'), await cache.saveCache(paths, 'deps-1'));
                    """))
        .containsExactly("true undefined", "1 -1");
    first.sh("rm -r ~/.pip");
    rig.actions.close();
    rig.newRun(rig.tree);
    Rig.Job later = rig.job();
    assertThat(
            run(
                later,
                load
                    + """
                    say(await cache.restoreCache(['deps'], 'deps-1'));
                    say(await cache.restoreCache(['deps', '~/.pip'], 'deps-2', ['other', 'deps-']));
                    """))
        .containsExactly("undefined", "deps-1");
    assertThat(later.sh("test -x deps/a; cat ~/.pip/b deps/a")).isEqualTo("wheel\ndeps/a");
    assertThat(later.uses("cache/restore@v4", "path: deps\n~/.pip", "key: deps-1"))
        .doesNotContainKey("cache-hit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"@actions/artifact", "artifact-2"})
  void artifactsPassBothWaysBetweenTheToolkitAndTheBuiltInActions(String release) throws Exception {
    Rig.Job job = rig.job().with("out/1.log", "out/sub/2 %41.txt", "theirs/a/3");
    job.sh("head -c 20000000 /dev/urandom >out/big; echo x >theirs/$'\\303\\251'");
    job.uses("upload-artifact@v4", "name: built-in", "path: theirs");
    job.uses("upload-artifact@v3", "name: old", "path: theirs");
    assertThat(
            run(
                job,
                "import {DefaultArtifactClient} from '%s';\n".formatted(release)
                    + """
                    const client = new DefaultArtifactClient();
                    fs.writeFileSync('out/\\u00fc', 'y');
                    const files = fs.readdirSync('out', {recursive: true}).map(name => 'out/' + name)
                      .filter(file => fs.statSync(file).isFile());
                    const sent = await client.uploadArtifact('ours', files, 'out', {compressionLevel: 0});
                    await attempt(client.uploadArtifact('built-in', files, 'out'));
                    await client.uploadArtifact('gone', ['out/sub', 'out/sub/2 %41.txt'], 'out');
                    say((await client.deleteArtifact('gone')).id);
                    for (const each of (await client.listArtifacts()).artifacts) {
                      const options = {path: 'in/' + each.name, expectedHash: each.digest};
                      const {digestMismatch} = await client.downloadArtifact(each.id, options);
                      say(each.id, each.name, each.digest.length, digestMismatch, each.createdAt > 0);
                    }
                    const {artifact} = await client.getArtifact('ours');
                    say(artifact.digest == 'sha256:' + sent.digest, artifact.size == sent.size);
                    """))
        .containsExactly(
            "(409) Conflict: this run has an artifact named built-in already",
            "4",
            "1 built-in 71 false true",
            "3 ours 71 false true",
            "true true");
    job.uses("download-artifact@v4", "path: again");
    assertThat(job.sh("diff -r out in/ours; diff -r theirs in/built-in; diff -r in again; ls in"))
        .isEqualTo("built-in\nours");
  }

  @Test
  void aContainerWithItsOwnNetworkReachesTheServerPastAProxy() throws Exception {
    String bwrap = Programs.require("bwrap") + " --unshare-net --dev-bind / /";
    Rig.Job job = rig.job().with("a report.txt");
    assumeTrue(
        job.sh(bwrap + " true && echo yes || true").equals("yes"),
        "needs the right to make namespaces");
    Path shared = rig.root.resolve("long".repeat(40));
    Path script = rig.actions.results().forwardFrom(shared);
    assertThat(rig.actions.results().forwardFrom(shared)).isEqualTo(script);
    Path mount = Files.createDirectory(rig.root.resolve("m"));
    rig.env.put("https_proxy", "http://127.0.0.1:" + Programs.freePort());
    rig.env.put("http_proxy", rig.env.get("https_proxy"));
    rig.env.putAll(ResultsServer.proxyBypass(rig.env));
    assertThat(
            run(
                job,
                "%s --ro-bind %s %s node --require %s"
                    .formatted(bwrap, shared, mount, mount.resolve(script.getFileName())),
                """
                import client from '@actions/artifact';
                import {BlobClient} from '@azure/storage-blob';
                const {id} = await client.uploadArtifact('', ['a report.txt'], '.', {skipArchive: true});
                await client.downloadArtifact(id, {path: 'in'});
                const call = '/twirp/github.actions.results.api.v1.ArtifactService/GetSignedArtifactURL';
                const response = await fetch(new URL(call, process.env.ACTIONS_RESULTS_URL), {
                  method: 'POST',
                  headers: {authorization: 'Bearer ' + process.env.ACTIONS_RUNTIME_TOKEN},
                  body: JSON.stringify({name: 'a report.txt'})});
                const blob = new BlobClient((await response.json()).signed_url);
                say(String(await blob.downloadToBuffer(2, 0, {blockSize: 4})));
                """))
        .containsExactly("report.txt");
    job.uses("download-artifact@v4", "name: a report.txt", "path: again");
    assertThat(job.sh("diff -r in again; cat 'in/a report.txt'")).isEqualTo("a report.txt");
    assertThat(job.sh("node --require " + script + " --print 1+1 2>&1")).isEqualTo("2");
  }
}
