name: On failure
description: Its first stage is for another system, and its last for a failed job.
inputs:
  name: {description: What it calls itself.}
runs:
  using: node20
  pre: ../pre.js
  pre-if: runner.os == 'Windows'
  main: ../main.js
  post: ../post.js
  post-if: failure()
