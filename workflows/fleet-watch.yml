# Probes every label in .github/runnerprobe.yml each night, and keeps one dashboard issue.
# Replace OWNER/runnerprobe@000… with the action's repository and a commit of it.
name: Fleet watch

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

# Two at once could each open a dashboard.
concurrency:
  group: fleet-watch

jobs:
  watch:
    # Not a GPU runner: waiting there could keep the probe from its only machine.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: write # dispatch, read and cancel the probes
      contents: read # the settings and the probe workflow
      issues: write # the dashboard
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/runnerprobe@0000000000000000000000000000000000000000
        with:
          command: fleet
          dashboard: true
          # The dashboard tells of a broken machine once; a red run would tell of it every night.
          fail-on: never
