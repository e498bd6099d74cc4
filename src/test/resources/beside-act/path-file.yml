on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: |
          for name in first second; do
            mkdir $name
            printf '#!/bin/sh\necho %s\n' $name > $name/which-one
            chmod +x $name/which-one
            echo "$PWD/$name" >> "$GITHUB_PATH"
          done
      - run: note "$(which-one)"; echo "$PWD/first" >> "$GITHUB_PATH"
      - run: note "$(which-one)"
