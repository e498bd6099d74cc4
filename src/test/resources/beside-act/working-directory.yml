on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: mkdir -p 'a b/c'; cd 'a b'
      - {working-directory: a b/c, run: 'note "${PWD#"$GITHUB_WORKSPACE"}"'}
      - {working-directory: "${{ format('{0} b', 'a') }}", run: 'note "${PWD#"$GITHUB_WORKSPACE"}"'}
      - {id: missing, working-directory: nowhere, run: 'true'}
