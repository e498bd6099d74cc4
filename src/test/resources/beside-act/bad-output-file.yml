# act: in a, steps.no-value is success
# act: in a, steps.unended is success
# act: job a is failure
# act: the exit code is 1
# we: in a, steps.no-value is failure, then success
# we: in a, steps.unended is failure, then success
# we: job a is success
# we: the exit code is 0
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - id: unended
        continue-on-error: true
        run: printf 'x<<END\none\n' >> "$GITHUB_OUTPUT"
      - id: no-value
        continue-on-error: true
        run: echo word >> "$GITHUB_ENV"
