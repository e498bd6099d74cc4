on: push
jobs:
  a:
    strategy:
      fail-fast: false
      max-parallel: 1
      matrix: {n: [1, 2, 3]}
    runs-on: ubuntu-latest
    steps:
      - id: alone
        run: mkdir "$SEEN.lock"; sleep 0.1; rmdir "$SEEN.lock"
      - {id: s, run: 'test ${{ matrix.n }} != 3'}
  after:
    needs: a
    if: always()
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
