on: push
jobs:
  call:
    uses: ./.github/workflows/called.yml
    with: {word: h100, count: 8}
    secrets: {KEY: '${{ secrets.TOKEN }}'}
  after:
    needs: call
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
