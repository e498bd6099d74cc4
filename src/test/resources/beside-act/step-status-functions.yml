on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: first, run: 'true'}
      - {id: early-failure, if: failure(), run: 'true'}
      - {id: breaks, run: exit 3}
      - {id: plain, run: 'true'}
      - {id: implied, if: 1 == 1, run: 'true'}
      - {id: failure, if: failure(), run: 'true'}
      - {id: always, if: always(), run: 'true'}
      - {id: cancelled, if: cancelled(), run: 'true'}
      - {id: not-cancelled, if: '${{ !cancelled() }}', run: 'true'}
      - {id: status, if: always(), run: 'note ${{ job.status }}'}
