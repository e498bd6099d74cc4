on: push
jobs:
  list:
    outputs: {matrix: '${{ steps.s.outputs.matrix }}', sizes: '[1, 2]'}
    runs-on: ubuntu-latest
    steps:
      - id: s
        run: echo 'matrix={"include":[{"gpu":{"name":"h100"}},{"gpu":{"name":"t4"}}]}' >> "$GITHUB_OUTPUT"
  whole:
    needs: list
    strategy:
      matrix: ${{ fromJSON(needs.list.outputs.matrix) }}
    runs-on: ubuntu-latest
    steps:
      - run: note ${{ matrix.gpu.name }}
  axis:
    needs: list
    strategy:
      matrix:
        size: ${{ fromJSON(needs.list.outputs.sizes) }}
    runs-on: ubuntu-latest
    steps:
      - run: note ${{ matrix.size }}
