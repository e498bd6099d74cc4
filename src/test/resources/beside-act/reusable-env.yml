on: push
env: {FROM_CALLER: workflow}
jobs:
  call:
    uses: ./.github/workflows/called.yml
    with: {word: h100}
