on:
  workflow_call:
    inputs:
      word: {type: string, required: true}
      count: {type: number, default: 1}
      fail: {type: boolean, default: false}
    secrets:
      KEY: {required: false}
    outputs:
      answer: {value: '${{ jobs.inner.outputs.answer }}'}
jobs:
  inner:
    outputs: {answer: '${{ steps.s.outputs.answer }}'}
    runs-on: ubuntu-latest
    steps:
      - id: s
        env: {KEY: '${{ secrets.KEY }}', TOKEN: '${{ secrets.TOKEN }}'}
        run: |
          note "key ${#KEY}, token ${#TOKEN}, '$FROM_CALLER'"
          echo 'answer=${{ inputs.count }}x${{ inputs.word }}' >> "$GITHUB_OUTPUT"
      - {id: fails, if: inputs.fail, run: exit 1}
