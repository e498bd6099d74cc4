name: runnerprobe local
description: Probe the machine that runs this job, and give its profile and free GPUs. It runs a release's bundle, and needs a JDK and Maven only where there is none.

inputs:
  command: {description: "`dispatch` probes this machine; `fit` judges an inventory.", default: dispatch}
  inventory: {description: "For fit, a saved report of the machines."}
  assume-driver: {description: "For fit, the NVIDIA driver to suppose on every machine."}
  token: {description: "For fit, a token that can list the runners, so that runs-on prefers an idle label."}
  profile: {description: "The candidate profiles, one a line. `NAME: {KEYS}` defines one."}
  profiles-from: {description: "A file of candidate profiles, or one that declares builds, such as pyproject.toml."}
  fetch: {description: "Whether an image's registry may be asked. Default: true."}
  config: {description: "The settings. Default: .github/runnerprobe.yml."}
  no-canary: {description: "true launches no kernel."}
  timeout: {description: "How long the probe may take. Default: 30m."}
  fail-on: {description: "What bad news fails the step: error (default), warning or never."}
  save: {description: "A file for the report as JSON."}

outputs:
  profile:
    description: The recommended profile; empty if there is none.
    value: ${{ steps.probe.outputs.profile }}
  use:
    description: What to type or set for that profile, one a line.
    value: ${{ steps.probe.outputs.use }}
  free-gpus:
    description: The indexes of the idle GPUs that this job may use, such as 0,2.
    value: ${{ steps.probe.outputs.free-gpus }}
  free-gpu-count:
    description: How many they are; empty if that is unknown.
    value: ${{ steps.probe.outputs.free-gpu-count }}
  status:
    description: ok, warning, error or unreachable.
    value: ${{ steps.probe.outputs.status }}
  report:
    description: The JSON report's path.
    value: ${{ steps.probe.outputs.report }}
  matrix:
    description: For fit, a strategy.matrix with each label that fits and its profile.
    value: ${{ steps.probe.outputs.matrix }}
  runs-on:
    description: For fit, one label that fits; empty if none does.
    value: ${{ steps.probe.outputs.runs-on }}
  runs-on-json:
    description: The same, always as JSON, for fromJSON().
    value: ${{ steps.probe.outputs.runs-on-json }}

runs:
  using: composite
  steps:
    - id: probe
      name: Probe this machine
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_LOCAL: ${{ inputs.command != 'fit' }}
        INPUT_INVENTORY: ${{ inputs.inventory }}
        INPUT_ASSUME_DRIVER: ${{ inputs.assume-driver }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_PROFILES_FROM: ${{ inputs.profiles-from }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_NO_CANARY: ${{ inputs.no-canary }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SAVE: ${{ inputs.save }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        # A jar that is built here lasts for one job, so an archive for a quicker start would never pay off.
        RUNNERPROBE_CLASS_ARCHIVE: "false"
      run: exec bash "$GITHUB_ACTION_PATH/start.sh"
