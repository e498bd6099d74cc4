# Probes the labels, then builds on each with the profile that it is recommended.
# Replace OWNER/runnerprobe@000… with the action's repository and a commit of it.
name: Probe, then build

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

jobs:
  probe:
    # Not a GPU runner: waiting there could keep the probe from its only machine.
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      actions: write # dispatch, read and cancel the probes
      contents: read # the settings and the probe workflow
    outputs:
      matrix: ${{ steps.probe.outputs.matrix }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - id: probe
        uses: OWNER/runnerprobe@0000000000000000000000000000000000000000
        with:
          # Your labels, one a line.
          runner: |
            h100

  build:
    needs: probe
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.probe.outputs.matrix) }}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Build
        env:
          PROFILE: ${{ matrix.profile }}
        # Your build command.
        run: echo "Building with $PROFILE"
