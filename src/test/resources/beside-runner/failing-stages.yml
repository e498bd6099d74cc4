on: workflow_dispatch
jobs:
  test:
    runs-on: gpu
    env: {NAME: job}
    steps:
      - {uses: acme/actions/stages@v1, continue-on-error: true, with: {name: tolerated, fail-in: pre}}
      - {uses: acme/actions/on-success@v1, if: always(), with: {name: before}}
      - {uses: acme/actions/stages@v1, with: {name: failing, fail-in: pre}}
      - {uses: acme/actions/on-success@v1, if: always(), with: {name: after}}
      - {id: any, uses: acme/actions/no-status@v1, if: always(), with: {name: no status}}
      - {uses: acme/actions/inner@v1, if: failure(), with: {name: in a composite}}
      - {uses: acme/actions/stages@v1, if: always(), with: {name: failing at the end, fail-in: post}}
