on: push
jobs:
  bad:
    runs-on: ubuntu-latest
    steps:
      - run: exit 1
  good:
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  plain:
    needs: [bad, good]
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  failure:
    needs: [bad, good]
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - {id: own-status, run: 'true'}
  further:
    needs: plain
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  unrelated:
    needs: good
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  gate:
    needs: [bad, good, plain]
    if: ${{ !cancelled() && contains(needs.*.result, 'failure') }}
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
