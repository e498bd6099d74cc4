on: push
jobs:
  a:
    env: {A: job}
    runs-on: ubuntu-latest
    steps:
      - run: |
          printf 'A=file\nB=file\nLINES<<X\none\ntwo\nX\n' >> "$GITHUB_ENV"
          note "same step: $A"
      - env: {B: step}
        run: note "$A $B" '${{ env.A }} ${{ env.B }}' "$LINES"
  b:
    needs: a
    runs-on: ubuntu-latest
    steps:
      - run: note "another job sees '$A'"
