on: workflow_dispatch
jobs:
  test:
    runs-on: gpu
    env: {NAME: job, LEVEL: job}
    outputs:
      remote: ${{ steps.remote.outputs.from }}
      nested: ${{ steps.nested.outputs.from }}
      tolerated: ${{ steps.tolerated.outcome }} ${{ steps.tolerated.outputs.from }}
    steps:
      - uses: actions/checkout@v4
      - id: remote
        uses: acme/actions/stages@v1
        env: {LEVEL: step}
        with: {name: remote, export: SET_BY, two words: true, old: '', undeclared: 1.0}
      - {uses: acme/actions/stages@v1, if: env.NAME == 'other', with: {name: skipped}}
      - {name: Never, uses: acme/actions/brief@v1, if: false}
      - {name: Local, uses: ./stages, with: {name: 'local after ${{ steps.remote.outputs.from }}'}}
      - {id: nested, uses: acme/actions/outer@v1}
      - {uses: ./inner, with: {name: in a local composite}}
      - {uses: acme/actions/on-success@v1, with: {name: on success}}
      - {uses: acme/actions/on-failure@v1, with: {name: on failure}}
      - {id: tolerated, uses: acme/actions/stages@v1, continue-on-error: true, with: {name: tolerated, fail-in: main}}
      - uses: acme/actions/stages@v1
        with: {name: commands, print: "::save-state name=old::way\n::set-output name=old::way\n::notice title=T::M"}
      - {uses: acme/actions/stages@v1, with: {name: failing, fail-in: main}}
      - {uses: acme/actions/stages@v1, with: {name: after a failure}}
      - {run: show, if: failure()}
