# we: in after, needs.call has answer="1xh100"
# we: in after, needs.call is failure
# we: job after is success
on: push
jobs:
  call:
    uses: ./.github/workflows/called.yml
    with: {word: h100, fail: true}
    secrets: inherit
  after:
    needs: call
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
