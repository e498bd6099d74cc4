name: Fails
description: Fails and cleans up
runs:
  using: composite
  steps:
    - {shell: bash, run: exit 1}
    - {shell: bash, run: note plain}
    - {shell: bash, if: failure(), run: note failure}
    - {shell: bash, if: always(), run: note always}
