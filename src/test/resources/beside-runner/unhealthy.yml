on: workflow_dispatch
jobs:
  test:
    runs-on: gpu
    env: {NAME: job}
    services:
      ill: {image: images.invalid/db, options: --health-cmd "exit 1"}
      well: {image: images.invalid/cache, ports: [6379], options: --health-cmd "exit 0"}
    steps:
      - {run: show never}
      - {run: 'show ${{ job.services.well.ports[6379] }} ${{ job.status }}', if: always()}
      - {uses: 'docker://images.invalid/tool:1', if: always(), with: {args: show beside services}}
