name: Inner
description: Holds one JavaScript action.
inputs:
  name: {description: What it calls its step.}
outputs:
  from: {description: What its step gave., value: '${{ steps.only.outputs.from }}'}
runs:
  using: composite
  steps:
    - {id: only, uses: acme/actions/stages@v1, with: {name: '${{ inputs.name }}'}}
