# act: in a, steps.set-env is success
# we: in a, steps.set-env is failure, then success
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - id: set-env
        continue-on-error: true
        run: echo '::set-env name=OLD::yes'; sleep 0.3
      - run: note "'$OLD'"
