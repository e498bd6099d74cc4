on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - id: set
        run: |
          {
            echo 'plain=a=b'
            echo 'twice=1'
            echo 'twice=2'
            echo 'empty='
            echo 'spaced=  x  '
            printf 'lines<<END\none\n\nthree\nEND\n'
          } >> "$GITHUB_OUTPUT"
      - id: fails
        continue-on-error: true
        run: echo kept=yes >> "$GITHUB_OUTPUT"; exit 1
      - run: note '${{ steps.SET.outputs.PLAIN }}' '${{ steps['set'].outputs['twice'] }}'
