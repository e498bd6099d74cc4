on: push
jobs:
  a:
    strategy:
      matrix:
        gpu: [h100, a100]
        cuda: [12, 13]
        exclude: [{gpu: a100, cuda: 13}]
        include: [{gpu: h100, fp8: true}, {gpu: t4, cuda: 11}]
    runs-on: ubuntu-latest
    steps:
      - run: note '${{ matrix.gpu }} ${{ matrix.cuda }} ${{ matrix.fp8 }}'
