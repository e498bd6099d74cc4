name: Named
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: |
          note "$CI $GITHUB_ACTIONS $GITHUB_JOB $GITHUB_WORKFLOW $GITHUB_EVENT_NAME $RUNNER_OS"
          note "$GITHUB_REPOSITORY $GITHUB_REPOSITORY_OWNER $GITHUB_REF $GITHUB_REF_NAME $GITHUB_REF_TYPE"
          note "$GITHUB_SHA" '${{ github.sha }} ${{ github.ref }} ${{ github.job }} ${{ runner.os }}'
      - id: folders
        run: |
          test "$PWD" = "$GITHUB_WORKSPACE"
          test "$PWD" = '${{ github.workspace }}'
          test "$RUNNER_TEMP" = '${{ runner.temp }}'
          test -w "$RUNNER_TEMP"
          test -f "$GITHUB_EVENT_PATH"
