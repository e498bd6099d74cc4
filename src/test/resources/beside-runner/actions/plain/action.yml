name: Plain
description: Has one stage.
inputs:
  name: {description: What it calls itself., default: plain}
  print: {description: What it prints.}
runs: {using: node20, main: ../main.js}
