on: workflow_dispatch
jobs:
  test:
    runs-on: gpu
    env: {NAME: job, LEVEL: job}
    outputs:
      from: ${{ steps.pulled.outputs.from }}, ${{ steps.built.outputs.from }}, ${{ steps.local.outputs.from }}
    steps:
      - uses: actions/checkout@v4
      - id: pulled
        uses: docker://images.invalid/tool:1
        env: {UNDER: '${{ github.workspace }}/sub', CI: mine}
        with: {entrypoint: main, args: 'one "two words" ''three words'' a\"b $HOME', export: SET_BY}
      - {id: built, uses: acme/actions/image@v1, with: {name: built, args: unused}}
      - {id: local, uses: ./image, with: {name: local}}
      - {uses: acme/actions/pulled@v1, with: {args: from the step}}
      - {uses: acme/actions/image@v1, if: env.NAME == 'other', with: {name: skipped}}
      - {uses: acme/actions/image@v1, with: {name: failing, fail-in: main}}
