# act: note '' of ''
# act: note '' of ''
# we: note '0' of '2'
# we: note '1' of '2'
on: push
jobs:
  a:
    strategy:
      fail-fast: false
      max-parallel: 2
      matrix: {n: [1, 2]}
    runs-on: ubuntu-latest
    steps:
      - run: note "'${{ strategy.job-index }}' of '${{ strategy.job-total }}'"
