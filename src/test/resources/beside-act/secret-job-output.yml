# act: in b, needs.a has token="ten-letter"
on: push
jobs:
  a:
    outputs: {token: '${{ secrets.TOKEN }}', plain: x}
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
  b:
    needs: a
    runs-on: ubuntu-latest
    steps:
      - run: 'true'
