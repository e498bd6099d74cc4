on:
  workflow_dispatch:
    inputs:
      word: {type: string, default: h100}
      flag: {type: boolean, default: false}
      pick: {type: choice, options: [a, b], default: b}
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: note '${{ github.event_name }} ${{ inputs.word }} ${{ inputs.flag }} ${{ inputs.pick }}'
      - {id: typed, if: inputs.flag, run: 'true'}
