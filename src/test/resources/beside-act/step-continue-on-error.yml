on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: soft, run: exit 1, continue-on-error: true}
      - {id: after, run: 'note ${{ steps.soft.outcome }} ${{ steps.soft.conclusion }} ${{ job.status }}'}
      - {id: failure, if: failure(), run: 'true'}
      - {id: computed, run: exit 1, continue-on-error: "${{ steps.soft.outcome == 'failure' }}"}
      - {id: hard, run: exit 1, continue-on-error: '${{ false }}'}
