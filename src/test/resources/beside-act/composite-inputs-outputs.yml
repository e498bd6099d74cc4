# act: in a, steps.default has text="hello a"
# act: in a, steps.given has text="hello h100"
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - {id: given, uses: ./.github/actions/greet, with: {who: h100}}
      - {id: default, uses: ./.github/actions/greet}
      - run: note "$GREETED"
