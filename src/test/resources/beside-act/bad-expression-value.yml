# act: in a, steps.after is success
# act: in a, steps.bad is success
# act: job a is success
# act: the exit code is 0
# we: in a, steps.after is skipped
# we: in a, steps.bad is failure
# we: job a is failure
# we: the exit code is 1
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: bad, run: "echo ${{ fromJSON('{') }}"}
      - {id: after, run: 'true'}
