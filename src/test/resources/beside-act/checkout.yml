on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: note $(cat src/a.txt) $(find src -type f | sort)
      - {id: mode, run: src/tool}
      - uses: actions/checkout@v4
        with: {path: second}
      - run: note $(cat second/src/a.txt)
