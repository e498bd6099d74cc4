name: Pulled
description: Names an image, and takes its arguments from the step.
runs:
  using: docker
  image: docker://images.invalid/tool:2
  entrypoint: main
  post-entrypoint: post
  post-if: failure()
