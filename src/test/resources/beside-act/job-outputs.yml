on: push
jobs:
  a:
    outputs:
      word: ${{ steps.s.outputs.word }}
      joined: ${{ steps.s.outputs.word }}-${{ env.LATE }}
    runs-on: ubuntu-latest
    steps:
      - {id: s, run: 'echo word=one >> "$GITHUB_OUTPUT"; echo LATE=two >> "$GITHUB_ENV"'}
  b:
    needs: a
    if: needs.a.outputs.word == 'one'
    env: {WORD: '${{ needs.a.outputs.joined }}'}
    runs-on: ubuntu-latest
    steps:
      - run: note "$WORD"
  c:
    needs: a
    if: needs.a.outputs.word == 'two'
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
