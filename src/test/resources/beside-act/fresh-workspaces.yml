on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: touch left "$RUNNER_TEMP/left"
  b:
    needs: a
    runs-on: ubuntu-latest
    steps:
      - run: note "'$(ls -A)'"; test ! -e "$RUNNER_TEMP/left"
