#!/usr/bin/env bash
# Starts the local action: from the release's bundle in the runner's tool cache, else from a build of this checkout.
set -eu
root=$GITHUB_ACTION_PATH/..
# shellcheck source=bin/fetch-bundle.sh
. "$root/bin/fetch-bundle.sh"

# Runs a command. Where it fails with more than $1, its last line becomes the step's error.
or_fail() {
  local said status=0
  said=$("${@:2}" 2>&1) || status=$?
  [ "$status" = 0 ] || printf '%s\n' "$said"
  [ "$status" -gt "$1" ] || return 0
  echo "::error title=runnerprobe::${said##*runnerprobe: }"
  exit 2
}

launcher=$root/bin/runnerprobe
# An action that is named by its path has no repository, and may differ from every release.
if [ -n "${ACTION_REPOSITORY:-}${RUNNERPROBE_RELEASES:-}" ] && name_bundle; then
  # A fork's releases are kept apart, since all the repositories of a runner share its tool cache.
  source=$(cksum <<<"${RUNNERPROBE_RELEASES:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY}")
  bundle=${RUNNER_TOOL_CACHE:-$RUNNER_TEMP}/runnerprobe/$version/$platform-${source%% *}
  [ -f "$bundle.complete" ] || or_fail 1 fetch_bundle "$GITHUB_SERVER_URL/$ACTION_REPOSITORY" "$bundle"
  [ ! -f "$bundle.complete" ] || launcher=$bundle/bin/runnerprobe
fi
or_fail 0 bash "$launcher" --version
exec bash "$launcher" action --on-host
