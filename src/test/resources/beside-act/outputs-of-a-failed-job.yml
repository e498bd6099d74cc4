on: push
jobs:
  a:
    outputs: {word: '${{ steps.s.outputs.word }}'}
    runs-on: ubuntu-latest
    steps:
      - {id: s, run: 'echo word=kept >> "$GITHUB_OUTPUT"; exit 1'}
  b:
    needs: a
    if: always()
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
