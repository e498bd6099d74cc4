on: push
env: {NUMBER: 12, TRUTH: true, DOLLAR: '$HOME', QUOTES: "a \"b\" 'c'", lower: x}
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - env: {JOINED: '${{ env.NUMBER }}-${{ env.TRUTH }}'}
        run: note "$NUMBER $TRUTH $DOLLAR $QUOTES $JOINED $lower"
