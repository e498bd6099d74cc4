id: TC-1
name: A value is handed on
suite: runtime
steps:
  - name: Print it
    command: |
      echo '{"n": 1}'
    capture: {n: n}
  - name: Find another
    command: echo "got {{n}}"
    timeout: 5000
    expectPatterns: [got 2]
criteria: It is quick.
