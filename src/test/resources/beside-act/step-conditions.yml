on: push
env: {WORD: 'false', EMPTY: ''}
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: text, if: env.WORD, run: 'true'}
      - {id: empty, if: env.EMPTY, run: 'true'}
      - {id: zero, if: 0, run: 'true'}
      - {id: parsed, if: fromJSON(env.WORD), run: 'true'}
      - {id: case, if: "env.WORD == 'FALSE'", run: 'true'}
      - {id: missing, if: "steps.nowhere.outputs.x == ''", run: 'true'}
      - {id: skipped, if: "steps.zero.conclusion == 'skipped'", run: 'true'}
