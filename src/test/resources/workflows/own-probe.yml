# A probe with no input that could tell its runs apart.
on:
  workflow_dispatch:
    inputs:
      runner: {required: true}
jobs:
  look:
    runs-on: ${{ inputs.runner }}
    steps:
      - run: nvidia-smi
