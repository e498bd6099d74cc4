on: push
jobs:
  skipped:
    if: false
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  plain:
    needs: skipped
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  always:
    needs: skipped
    if: always()
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  further:
    needs: always
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
