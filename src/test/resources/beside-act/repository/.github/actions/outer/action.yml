name: Outer
description: Uses another action
inputs:
  who: {description: A name, default: outer}
outputs:
  greeting: {description: The greeting, value: '${{ steps.inner.outputs.greeting }}'}
runs:
  using: composite
  steps:
    - {id: inner, uses: ./.github/actions/greet, with: {who: '${{ inputs.who }}-inner'}}
    - {shell: bash, run: 'note "${{ inputs.who }} $FROM_CALLER ${GITHUB_ACTION_PATH##*/}"'}
