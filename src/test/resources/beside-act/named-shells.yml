on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: bash, shell: bash, continue-on-error: true, run: 'false | true'}
      - {id: sh, shell: sh, continue-on-error: true, run: 'false; note sh went on'}
      - {id: template, shell: 'bash {0}', run: 'false; note the template went on'}
      - {id: other, shell: 'awk -f {0}', run: 'BEGIN { print "sum=" 1 + 2 >> ENVIRON["GITHUB_OUTPUT"] }'}
      - {id: missing, shell: 'no-such-shell {0}', continue-on-error: true, run: 'true'}
