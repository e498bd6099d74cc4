name: Outer
description: Holds JavaScript actions, and another composite one.
inputs:
  name: {description: What it calls its steps., default: outer}
outputs:
  from: {description: What its steps gave., value: '${{ steps.first.outputs.from }}, ${{ steps.inner.outputs.from }}'}
runs:
  using: composite
  steps:
    - {id: first, uses: acme/actions/stages@v1, with: {name: 'first in ${{ inputs.name }}'}}
    - {id: inner, uses: acme/actions/inner@v1, with: {name: 'inner in ${{ inputs.name }}'}, env: {LEVEL: outer}}
    - {uses: acme/actions/stages@v1, if: "env.NAME == 'other'", with: {name: skipped in outer}}
    - {run: 'show "${{ github.action_path }}" "${{ github.action_repository }}"', shell: sh}
    - {uses: acme/actions/on-failure@v1, with: {name: 'last in ${{ inputs.name }}'}}
