name: On success
description: Its first and last stages are for a job that has not failed.
inputs:
  name: {description: What it calls itself.}
runs:
  using: node20
  pre: ../pre.js
  pre-if: success()
  main: ../main.js
  post: ../post.js
  post-if: success() && env.NAME == 'job'
