on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - env: {TOKEN: '${{ secrets.TOKEN }}'}
        run: note "${#TOKEN}" "'${{ secrets.NOT_GIVEN }}'"
      - id: masked
        run: echo ::add-mask::hidden-word; echo word=hidden-word >> "$GITHUB_OUTPUT"
      - run: note ${{ steps.masked.outputs.word }}
