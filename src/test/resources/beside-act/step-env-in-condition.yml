on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: own, if: "env.OWN == 'yes'", env: {OWN: 'yes'}, run: 'true'}
      - {id: later, if: "env.OWN == 'yes'", run: 'true'}
