# act: note other
# we: note push
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: echo GITHUB_JOB=other >> "$GITHUB_ENV"
      - run: note "$GITHUB_JOB"
      - env: {GITHUB_EVENT_NAME: other}
        run: note "$GITHUB_EVENT_NAME"
