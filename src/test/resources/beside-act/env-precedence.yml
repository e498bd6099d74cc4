on: push
env: {A: workflow, B: workflow, C: workflow}
jobs:
  a:
    env: {B: job, C: job}
    runs-on: ubuntu-latest
    steps:
      - env: {C: step}
        run: note "$A $B $C" '${{ env.A }} ${{ env.B }} ${{ env.C }}'
      - run: note "$C"
  b:
    runs-on: ubuntu-latest
    steps:
      - run: note "$A $B $C"
