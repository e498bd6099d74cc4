# Answers a comment such as "/probe h100" or "/probe h100 a100" from someone with write access.
# Replace OWNER/runnerprobe@000… with the action's repository and a commit of it.
name: Probe on a comment

on:
  issue_comment:
    types: [created]

permissions: {}

jobs:
  request:
    if: startsWith(github.event.comment.body, '/probe')
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read # any permission lets the token ask about a collaborator
    outputs:
      labels: ${{ steps.read.outputs.labels }}
    steps:
      - id: read
        name: Check who asks, and for what
        shell: bash
        env:
          COMMENT: ${{ github.event.comment.body }}
          AUTHOR: ${{ github.event.comment.user.login }}
          TOKEN: ${{ github.token }}
        run: |
          read -ra words <<<"${COMMENT%%[$'\r\n']*}"
          [ "${words[0]}" = /probe ] || exit 0

          # author_association would not do: a member or a collaborator may have read access only.
          reply=$(curl --silent --show-error --fail --globoff --retry 3 --header "Authorization: Bearer $TOKEN" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/collaborators/$AUTHOR/permission")
          case $(jq -r .permission <<<"$reply") in
            admin | write | owner) ;;
            *) echo '::notice::/probe is for people with write access.'; exit 0 ;;
          esac

          labels=("${words[@]:1}")
          plain='^[A-Za-z0-9._:+/@= -]+$'
          if ! [[ ${labels[*]} =~ $plain ]]; then
            echo '::error::Write /probe and one or more runner labels, such as /probe h100'
            exit 1
          fi
          # The delimiter has a space, so it is no label.
          printf '%s\n' 'labels<<no more' "${labels[@]}" 'no more' >>"$GITHUB_OUTPUT"

  probe:
    needs: request
    if: needs.request.outputs.labels != ''
    # Not a GPU runner: waiting there could keep the probe from its only machine.
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      actions: write # dispatch, read and cancel the probes
      contents: read # the settings and the probe workflow
      issues: write # answer on an issue
      pull-requests: write # answer on a pull request
    steps:
      # The default branch, never the pull request's code.
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/runnerprobe@0000000000000000000000000000000000000000
        with:
          runner: ${{ needs.request.outputs.labels }}
          comment: true
