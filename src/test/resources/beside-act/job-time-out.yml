# act: in a, steps.after is success
# act: in a, steps.slow is success
# act: job a is success
# act: the exit code is 0
# we: in a, steps.after is skipped
# we: in a, steps.slow is cancelled
# we: job a is cancelled
# we: the exit code is 1
on: push
jobs:
  a:
    timeout-minutes: 0.02
    runs-on: ubuntu-latest
    steps:
      - {id: slow, run: exec sleep 2.5}
      - {id: after, run: 'true'}
