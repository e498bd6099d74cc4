# A gate, a cached dependency, a build that hands its program on, and checks that keep their logs.
name: Before merging
on: [push, pull_request]
env:
  SDK_RELEASE: '3'
jobs:
  gate:
    runs-on: ubuntu-24.04
    outputs:
      idle: ${{ steps.look.outputs.idle }}
    steps:
      - uses: actions/checkout@v4
      - id: look
        run: if [ -e DOCS_ONLY ]; then echo idle=true; else echo idle=false; fi >> "$GITHUB_OUTPUT"

  sdk:
    needs: gate
    if: needs.gate.outputs.idle != 'true'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: kept
        with:
          path: ~/sdk/
          key: ${{ runner.os }}-sdk${{ env.SDK_RELEASE }}-${{ hashFiles('sdk.lock') }}
      - if: steps.kept.outputs.cache-hit != 'true'
        run: |
          mkdir -p ~/sdk/bin
          printf '#!/bin/sh\necho "#!/bin/sh"; cat "$1"\n' > ~/sdk/bin/sdk-compile
          chmod +x ~/sdk/bin/sdk-compile
          cat sdk.lock >> ~/sdk-builds

  build:
    needs: [gate, sdk]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/sdk/
          key: ${{ runner.os }}-sdk${{ env.SDK_RELEASE }}-${{ hashFiles('sdk.lock') }}
          fail-on-cache-miss: true
      - run: echo "$HOME/sdk/bin" >> "$GITHUB_PATH"; mkdir out
      - working-directory: out
        run: sdk-compile ../sum.src > sum; chmod +x sum; tar -cf ../program.tar sum
      - uses: actions/upload-artifact@v4
        with: {name: program, path: program.tar}

  check:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: small, terms: 1 2, sum: 3}
          - {name: negative, terms: 1 -2, sum: -1}
    steps:
      - uses: actions/download-artifact@v4
        with: {name: program}
      - run: |
          tar -xf program.tar; mkdir -p logs/cases
          ./sum ${{ matrix.terms }} > logs/cases/sum.log
          test "$(cat logs/cases/sum.log)" = ${{ matrix.sum }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.name }}
          path: logs/**/*.log

  triage:
    needs: check
    if: failure()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: logs-*}
      - run: grep -r . logs-* > ~/triage
