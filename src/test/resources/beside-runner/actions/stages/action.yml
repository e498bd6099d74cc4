name: Stages
description: Runs before, in and after its turn.
inputs:
  name: {description: What it calls itself., required: true}
  fail-in: {description: The stage that fails.}
  export: {description: The start of a variable that each stage sets.}
  print: {description: What main prints.}
  Two Words: {description: Has a space., default: 1.50}
  where: {description: Has an expression., default: '${{ github.workspace }}/${{ job.status }}'}
  old: {description: Warns when given., deprecationMessage: Use name.}
runs: {using: node20, pre: ../pre.js, main: ../main.js, post: ../post.js}
