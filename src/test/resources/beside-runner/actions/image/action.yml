name: Image
description: Is built from a Dockerfile.
inputs:
  name: {description: What it calls itself.}
  fail-in: {description: The stage that fails.}
  file: {description: A path., default: '${{ github.workspace }}/file'}
runs:
  using: docker
  image: Dockerfile
  pre-entrypoint: pre
  post-entrypoint: post
  args: ['${{ inputs.name }}', 'two words', '', 'a "quote"', '${{ inputs.file }}']
  env: {FROM_ACTION: '${{ inputs.name }}', LEVEL: action}
