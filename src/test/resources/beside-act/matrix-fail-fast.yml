# act: in a, steps.s is success
# act: job a is failure
# we: job a is cancelled
on: push
jobs:
  a:
    strategy:
      max-parallel: 1
      matrix: {n: [1, 2]}
    runs-on: ubuntu-latest
    steps:
      - {id: s, run: 'test ${{ matrix.n }} != 1'}
