# A tag such as v0.1.0, equal to the version in pom.xml, makes a release, with a bundle for each system, and an image.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  test:
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yml

  bundle:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-java@b6effb05e454b25005698d916606bdc6ffcbf961 # v5.7.0
        with:
          distribution: temurin
          java-version: 25
      - name: Build the bundle, the wheel and the plain archives
        run: .ci/archives "$GITHUB_REF_NAME" release
      - name: Try the wheel
        run: pipx run --spec release/*.whl runnerprobe analyze src/test/resources/transcripts/h200-pass.txt
      - name: Leave the plain archives to one system
        if: matrix.runner != 'ubuntu-24.04'
        run: rm "release/runnerprobe-${GITHUB_REF_NAME#v}".{tar.gz,zip}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: release-${{ matrix.runner }}
          path: release
          if-no-files-found: error

  publish:
    needs: [test, bundle]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write # for the release
      packages: write # for the image
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: release-*
          merge-multiple: true
          path: ${{ runner.temp }}/release
      - name: List the checksums
        working-directory: ${{ runner.temp }}/release
        run: sha256sum runnerprobe-* >SHA256SUMS
      - name: Push the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker build --tag "$image" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push "$image"
          pinned=$(docker inspect --format '{{index .RepoDigests 0}}' "$image")
          echo "The action, already built: \`uses: docker://$pinned\`" >"$RUNNER_TEMP/notes.md"
      - name: Make the release
        run: gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/release/* --verify-tag --generate-notes --notes-file "$RUNNER_TEMP/notes.md"
