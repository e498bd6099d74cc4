package dev.runnerprobe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Gitea;
import dev.runnerprobe.testing.ReportSchema;
import dev.runnerprobe.testing.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar fetches actions on GitHub's real toolkit from a real Gitea, and runs them. */
class ActionsOnGiteaIT {
  private static final String MANIFEST =
      """
      inputs: {do: {required: true}, version: {default: 1.2.3}}
      runs: {using: node20, pre: pre.mjs, main: main.mjs, post: post.mjs, post-if: success()}
      """;
  private static final String MAIN =
      """
      import * as core from '@actions/core';
      import * as tools from '@actions/tool-cache';
      import * as cache from '@actions/cache';
      import artifacts from '@actions/artifact';
      import fs from 'node:fs';

      const version = core.getInput('version');
      if (core.getInput('do') === 'build') {
        let tool = tools.find('nvtool', version);
        core.setOutput('tool', tool ? 'found' : 'installed');
        if (!tool) {
          fs.mkdirSync('download');
          fs.writeFileSync('download/nvtool', `echo nvtool ${version}`, {mode: 0o755});
          tool = await tools.cacheDir('download', 'nvtool', version);
        }
        core.addPath(tool);
        core.setOutput('cache', await cache.restoreCache(['objects'], 'objects-1') ?? 'none');
        fs.writeFileSync('objects', 'compiled');
        fs.writeFileSync('kernels.whl', 'wheel ' + core.getState('began'));
        await artifacts.uploadArtifact('wheel', ['kernels.whl'], '.');
        core.saveState('save', 'objects-1');
      } else {
        await artifacts.downloadArtifact((await artifacts.getArtifact('log')).artifact.id, {path: 'got'});
      }
      """;
  private static final String WORKFLOW =
      """
      on: push
      jobs:
        build: {uses: ci/actions/.github/workflows/build.yml@trunk}
        test:
          runs-on: h100
          needs: build
          outputs: {seen: '${{ steps.s.outputs.seen }}'}
          steps:
            - {uses: actions/checkout@v4, with: {repository: ci/actions, path: other}}
            - {uses: actions/download-artifact@v4, with: {name: wheel}}
            - {uses: ci/actions/toolkit@trunk, with: {do: test}}
            - {id: s, run: 'echo seen=$(cat kernels.whl), $(cat got/log), $(ls other) >> $GITHUB_OUTPUT'}
      """;
  private static final String CALLED =
      """
      on: workflow_call
      jobs:
        wheel:
          runs-on: h100
          steps:
            - {id: a, uses: ci/actions/toolkit@trunk, with: {do: build}}
            - run: echo $(nvtool) ${{ steps.a.outputs.tool }} ${{ steps.a.outputs.cache }} > log
            - {uses: actions/upload-artifact@v4, with: {name: log, path: log}}
      """;

  @TempDir Path folder;
  @AutoClose Gitea gitea;

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private void publish() throws Exception {
    Path clone = gitea.createRepository("actions");
    write(clone.resolve(".github/workflows/build.yml"), CALLED);
    write(clone.resolve("toolkit/action.yml"), MANIFEST);
    write(clone.resolve("toolkit/main.mjs"), MAIN);
    write(
        clone.resolve("toolkit/pre.mjs"),
        "(await import('@actions/core')).saveState('began', 'from pre');");
    write(
        clone.resolve("toolkit/post.mjs"),
        "const key = process.env.STATE_save; if (key) await (await import('@actions/cache')).saveCache(['objects'], key);");
    Files.createSymbolicLink(clone.resolve("toolkit/node_modules"), Toolkit.modules());
    gitea.push(clone);
  }

  private Subprocess.Result run(Path clone, String flags) throws Exception {
    return gitea.runnerprobe(
        "workflow run w.yml --format json " + flags,
        clone,
        folder,
        Map.of("GITHUB_TOKEN", gitea.token()));
  }

  @Test
  void privateActionsAreFetchedWithTheSecretAndThenRunFromTheCache() throws Exception {
    gitea = Gitea.start(folder);
    publish();
    String commit = gitea.get("/repos/ci/actions/branches/trunk").at("/commit/id").asText();
    Path clone = gitea.createRepository("kernels");
    write(clone.resolve("w.yml"), WORKFLOW);
    assertThat(run(clone, "--fetch").err())
        .contains(gitea.url() + "/ci/actions is not there, or needs a login");

    Subprocess.Result first = run(clone, "--fetch --secret GITHUB_TOKEN");
    gitea.close();
    Subprocess.Result second = run(clone, "--no-fetch");

    assertThat(first.exitCode() + second.exitCode()).as(first.err() + second.err()).isZero();
    JsonNode report = ReportSchema.check(first.out());
    assertThat(report.findValuesAsText("commit")).contains(commit);
    assertThat(report.at("/jobs/1/local/outputs/seen").asText())
        .isEqualTo("wheel from pre, nvtool 1.2.3 installed none, toolkit");
    assertThat(ReportSchema.check(second.out()).at("/jobs/1/local/outputs/seen").asText())
        .isEqualTo("wheel from pre, nvtool 1.2.3 found objects-1, toolkit");
  }
}
