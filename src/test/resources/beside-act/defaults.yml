on: push
defaults:
  run: {shell: 'bash {0}', working-directory: src}
jobs:
  workflow:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: false; note "${PWD##*/}"
  job:
    defaults:
      run: {working-directory: src/deep}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: false; note "${PWD##*/}"
      - {id: step, shell: bash, working-directory: src, run: 'note "${PWD##*/}"; false; true'}
