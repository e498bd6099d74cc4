on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: stops, continue-on-error: true, run: 'false; note went on'}
      - {id: pipe, continue-on-error: true, run: 'false | true'}
      - {id: unset, run: 'echo $NOT_SET'}
