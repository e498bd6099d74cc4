name: No status
description: Its conditions do not ask how the job is going.
inputs:
  name: {description: What it calls itself.}
runs:
  using: node20
  pre: ../pre.js
  pre-if: runner.os == 'Linux'
  main: ../main.js
  post: ../post.js
  post-if: env.NAME == 'job'
