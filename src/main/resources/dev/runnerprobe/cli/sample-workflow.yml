# What Training runs: a little of all that a local run commonly does.
on: push
jobs:
  first:
    runs-on: any
    strategy: {matrix: {gpus: [1, 2]}}
    outputs: {gpus: "${{ steps.count.outputs.gpus }}"}
    steps:
      - id: count
        run: echo "gpus=${{ matrix.gpus }}" >>"$GITHUB_OUTPUT"; echo A=1 >>"$GITHUB_ENV"; echo counted
      - if: steps.count.outputs.gpus != ''
        uses: $/.
        with: {word: hello}
  second:
    runs-on: any
    needs: first
    steps:
      - run: echo "::notice::${{ needs.first.outputs.gpus }}"
      - uses: $/script
