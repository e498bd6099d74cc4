on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: absolute, working-directory: '${{ runner.temp }}', run: 'test "$PWD" = "$RUNNER_TEMP"'}
