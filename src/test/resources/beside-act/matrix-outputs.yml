# we: in b, needs.a has two="set"
on: push
jobs:
  a:
    strategy:
      max-parallel: 1
      matrix: {n: [one, two]}
    outputs: {one: '${{ steps.s.outputs.one }}', two: '${{ steps.s.outputs.two }}'}
    runs-on: ubuntu-latest
    steps:
      - {id: s, run: 'echo ${{ matrix.n }}=set >> "$GITHUB_OUTPUT"'}
  b:
    needs: a
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
