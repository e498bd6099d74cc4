on: workflow_dispatch
jobs:
  test:
    runs-on: gpu
    steps:
      - uses: actions/checkout@v4
      - {name: Before, run: "echo 'src/a.cu(1): error E0: too early'"}
      - {uses: ./plain, with: {print: "::add-matcher::matchers.json\nsrc/a.cu(2): error E1: in the same step"}}
      - name: One line
        run: |
          echo 'src/a.cu(3): WARNING W1: relative'
          echo "$PWD/src/a.cu(4): error E2: absolute"
          echo 'src/none.cu(5): error E3: no such file'
          echo '/etc/passwd(6): error E4: outside'
          echo 'src/a.cu(7): remark R1: no such severity'
          printf '\033[31msrc/a.cu(8): notice N1: coloured\033[0m\n'
          echo '::add-mask::hidden-word'
          echo 'src/a.cu(9): error E5: a hidden-word'
      - {name: Standard error, run: "echo 'src/a.cu(10): error E6: on standard error' >&2"}
      - name: Several lines
        run: |
          printf '%s\n' 'trouble: first' 'trouble: second' '  at src/a.cu:11' '  at src/a.cu:12'
          printf '%s\n' 'trouble: interrupted' 'other' '  at src/a.cu:13'
          printf '%s\n' 'trouble: from a project' '  at a.cu:14 of src/project'
          printf '%s\n' 'In src/a.cu' '  15:1 one' '  16:2 warning two' '  17:3 notice three' 'end' '  18:4 too late'
          echo 'trouble: at the end of a step'
      - {name: The next step, run: "echo '  at src/a.cu:19'"}
      - name: Replaced and removed
        run: |
          echo "::add-matcher::$PWD/replacing.json"
          printf '%s\n' 'trouble: the newest is first' '  at src/a.cu:20' 'In src/a.cu' '  21:1 replaced'
          echo '::remove-matcher owner=ONE-LINE::'
          echo 'src/a.cu(22): error E7: removed by owner'
          echo '::remove-matcher::replacing.json'
          printf '%s\n' 'trouble: still there' '  at src/a.cu:23'
      - {name: No such file, run: "echo '::add-matcher::none.json'"}
