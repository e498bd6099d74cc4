on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - {id: soft, uses: ./.github/actions/fails, continue-on-error: true}
      - {id: hard, uses: ./.github/actions/fails}
      - {id: after-failure, if: failure(), uses: ./.github/actions/outer}
