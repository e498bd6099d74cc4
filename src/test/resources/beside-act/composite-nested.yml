on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - {id: outer, uses: ./.github/actions/outer, env: {FROM_CALLER: step}}
      - run: note "'$FROM_CALLER'"
