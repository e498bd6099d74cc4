on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - id: old
        run: |
          echo '::set-output name=x::a%0Ab%25'
          echo '::stop-commands::pause-1'
          echo '::set-output name=paused::yes'
          echo '::pause-1::'
          echo '::set-output name=resumed::yes'
          sleep 0.3
      - id: error-line
        run: echo '::group::g'; echo '::error file=a,line=1::only a message'; echo '::endgroup::'
