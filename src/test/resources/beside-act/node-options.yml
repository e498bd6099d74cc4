# act: note '--trace-warnings'
# we: note ''
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: echo NODE_OPTIONS=--trace-warnings >> "$GITHUB_ENV"
      - run: note "'$NODE_OPTIONS'"
