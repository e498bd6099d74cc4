on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: note "'${{ hashFiles('nothing') }}'"
      - run: note ${{ hashFiles('src/a.txt') }}
      - run: |
          mkdir -p more/a more/.h; cd more
          for name in B a.b a-b a/z .h/x '[1]'; do echo "$name" > "$name"; done
          ln -s ../src linked; ln -s B link
      - run: |
          note all ${{ hashFiles('more') }}
          note order ${{ hashFiles('src/**/*.txt', 'more/[aB]*') }}
          note excluded ${{ hashFiles('more/**', '!more/a', '!**/.h') }}
          note followed ${{ hashFiles('--follow-symbolic-links', 'more') }}
          note absolute "'${{ hashFiles('/src/a.txt') }}'"
          note slash ${{ hashFiles('more/*/') }}
