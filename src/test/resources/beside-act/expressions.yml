on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: |
          note "${{ contains('Hello', 'ELL') }} ${{ startsWith('abc', 'b') }} ${{ format('{{{0}}}', 'x') }}"
          note "${{ join(fromJSON('[1,"b",true]'), '-') }} ${{ null }}|${{ 0x10 }} ${{ 1.50 }} ${{ '1' == 1 }}"
          note "${{ '' || 'other' }} ${{ 'a' && 'b' }} ${{ !'' }} ${{ 2 > '10' }} ${{ 'it''s' }}"
          note "${{ join(fromJSON('[{"n":1},{"n":2}]').*.n) }}"
