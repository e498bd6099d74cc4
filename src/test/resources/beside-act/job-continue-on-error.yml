# act: the exit code is 1
# we: in after, needs.soft is success
# we: job after is success
# we: the exit code is 0
on: push
jobs:
  soft:
    continue-on-error: true
    runs-on: ubuntu-latest
    steps:
      - run: exit 1
  after:
    needs: soft
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
