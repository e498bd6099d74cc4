name: Greet
description: Gives an output and sets a variable
inputs:
  who: {description: A name, default: '${{ github.job }}'}
outputs:
  greeting: {description: The greeting, value: '${{ steps.inner.outputs.text }}'}
runs:
  using: composite
  steps:
    - id: inner
      shell: bash
      run: |
        echo 'text=hello ${{ inputs.who }}' >> "$GITHUB_OUTPUT"
        echo 'GREETED=${{ inputs.who }}' >> "$GITHUB_ENV"
        note "${GITHUB_ACTION_PATH##*/}"
