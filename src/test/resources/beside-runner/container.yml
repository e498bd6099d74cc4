on: workflow_dispatch
env: {NAME: job}
jobs:
  test:
    runs-on: gpu
    container:
      image: ${{ vars.REGISTRY }}/builder:1
      credentials: {username: robot, password: '${{ secrets.PASSWORD }}'}
      env: {IN_CONTAINER: 'a "quoted" word', EMPTY: '', CI: mine}
      ports: [80, '8443:443']
      volumes: ['models:/models', /scratch, '/usr/share:/data:ro']
      options: --gpus all --shm-size "2 g"
    services:
      db:
        image: images.invalid/db:16
        env: {PASSWORD: '${{ secrets.PASSWORD }}'}
        ports: [5432, '6000:53/udp']
        volumes: ['db:/db']
        options: --health-cmd "test -e /db/ready || { echo >/db/ready; exit 2; }" --health-interval 1s
      cache: images.invalid/cache
      absent: {image: ''}
    outputs:
      ports: ${{ job.services.db.ports[5432] }} ${{ job.services.db.ports['53'] }}
      ids: ${{ job.container.id }} ${{ job.services.cache.id }} ${{ job.services.db.network }}
      from: ${{ steps.script.outputs.from }}, ${{ steps.action.outputs.from }}, ${{ steps.image.outputs.from }}
    steps:
      - id: script
        env: {UNDER: '${{ github.workspace }}/sub', AMID: 'at ${{ runner.temp }}'}
        run: |
          show '${{ github.workspace }}' '${{ runner.temp }}' '${{ runner.tool_cache }}'
          mkdir sub
          printf '%s\n' /opt/first "$PWD/sub" >>"$GITHUB_PATH"
          echo LATER=set >>"$GITHUB_ENV"
          echo '# From a container' >>"$GITHUB_STEP_SUMMARY"
      - {run: show, shell: bash, working-directory: sub}
      - {name: Own shell, run: unread, shell: 'show --file {0} "two words"', working-directory: /models}
      - {id: action, uses: acme/actions/stages@v1, with: {name: in a container}}
      - {uses: acme/actions/outer@v1}
      - {id: image, uses: 'docker://images.invalid/tool:1', with: {args: show beside}}
      - {name: Fails, run: exit 7}
