#!/usr/bin/env bash
# docker.sh STATE JAR JAVA_HOME IMAGE_TOOLS NODE_HOME ARGUMENT...
# The docker commands that GitHub's runner uses. A container gets the system's programs and
# libraries read-only, and otherwise only the mounts and variables that the caller passes.
# It shares the caller's network: ports are only reported, and a service runs only its health check.
set -eu
state=$1 jar=$2 java_home=$3 image_tools=$4 node_home=$5
shift 5
bin=$state/bin
input=''
[[ $* != *--password-stdin ]] || IFS= read -r input || true
# shellcheck disable=SC2016 # The program is jq's.
"$bin/jq" -nc --arg input "$input" '{arguments: $ARGS.positional, $input}' --args -- "$@" >>"$state/calls"
[[ $1 != --config ]] || shift 2
command=$1
shift
container=(--dev /dev --proc /proc --tmpfs /tmp)
pulled_image=(--bind "$image_tools" "$image_tools" --setenv PATH "$image_tools")
entry_point=() ports=() workdir=/ health_check='' name=''

fail() { echo "$*" >&2 && exit 125; }

mount_read_only() {
  local path
  for path; do container+=(--ro-bind-try "$path" "$path"); done
}

add_variable() {
  local entry
  if [[ $1 == *=* ]]; then
    container+=(--setenv "${1%%=*}" "${1#*=}")
    return
  fi
  # The value comes from our environment. A name such as INPUT_FAIL-ON is no shell variable.
  for entry in "${environment[@]}"; do
    [[ $entry != "$1="* ]] || container+=(--setenv "$1" "${entry#*=}")
  done
}

add_volume() {
  local source target mode
  IFS=: read -r source target mode <<<"$1"
  if [[ -z $target ]]; then
    container+=(--tmpfs "$source")
  elif [[ $source != /* ]]; then
    "$bin/mkdir" -p "$state/volumes/$source"
    container+=(--bind "$state/volumes/$source" "$target")
  elif [[ $source != *.sock ]]; then
    container+=("--${mode:+ro-}bind-try" "$source" "$target")
  fi
}

# Reads the options, and leaves the arguments after them in $rest.
read_options() {
  mapfile -t -d '' environment </proc/$$/environ
  while [[ $1 == -* ]]; do
    case $1 in
      --rm | -i) shift && continue ;;
      --workdir) workdir=$2 ;;
      --entrypoint) entry_point=("$2") ;;
      --health-cmd) health_check=$2 ;;
      -e) add_variable "$2" ;;
      -v) add_volume "$2" ;;
      -p) ports+=("$2") ;;
      --network) [[ -e $state/networks/$2 ]] || fail "network $2 not found" ;;
      --name) name=$2 ;;
      --label | --network-alias | --gpus | --device | --shm-size | --health-interval) ;;
      *) fail "unknown flag: $1" ;;
    esac
    shift 2
  done
  rest=("$@")
}

# Reads what "build" kept into $image. An image that holds our jar has Java, and no other tools.
read_image() {
  local instruction arguments path=() variables=() default=()
  image=("${pulled_image[@]}")
  [[ -f $state/images/$1 ]] || return 0
  while read -r instruction arguments; do
    case $instruction in
      FROM) path=("${pulled_image[@]}") variables=() ;;
      ENV) variables+=(--setenv "${arguments%%=*}" "${arguments#*=}") ;;
      COPY)
        [[ $arguments == --from=*.jar ]] || continue
        # A JDK from conda-forge keeps its libraries one folder up.
        mount_read_only "${java_home%/jvm}"
        path=(--ro-bind "$jar" "${arguments##* }" --setenv PATH "$java_home/bin:/usr/bin:/bin")
        variables+=(--setenv RUNNERPROBE_FETCH false)
        ;;
      ENTRYPOINT) mapfile -t default < <("$bin/jq" -r '.[]' <<<"$arguments") ;;
    esac
  done <"$state/images/$1"
  image=("${path[@]}" "${variables[@]}")
  [[ ${#entry_point[@]} != 0 ]] || entry_point=("${default[@]}")
}

# Takes a container's id or its name, and leaves the id in $id.
load() {
  id=$1
  [[ ! -f $state/id-of-$1 ]] || id=$(<"$state/id-of-$1")
  [[ -f $state/containers/$id ]] || fail "No such container: $1"
  saved=$(<"$state/containers/$id")
  eval "${saved//declare -/declare -g -}"
}

start() { exec "$bin/bwrap" --clearenv --die-with-parent --chdir "$workdir" "${container[@]}" "$@"; }

inspect() {
  # It knows containers, and no images.
  load "${*: -1}"
  if [[ $* == *.Config.Env* ]]; then
    printf 'PATH=%s\n\n' "$image_tools"
  elif [[ -z $health_check ]]; then
    echo
  elif (start sh -c "$health_check") >/dev/null 2>&1; then
    echo healthy
  elif [[ $? == 1 ]]; then
    echo unhealthy
  else
    echo starting
  fi
}

# One of the two is ID:PATH.
copy() {
  local outer=$1 inner=$2
  [[ $1 == /* ]] || outer=$2 inner=$1
  load "${inner%%:*}"
  start --bind "${outer%/*}" "${outer%/*}" /bin/cp -RL "${1#*:}" "${2#*:}"
}

# A port that was not chosen is published 40000 higher.
list_ports() {
  local port inner outer
  for port in "${ports[@]}"; do
    inner=${port##*:}
    [[ $inner == */* ]] || inner+=/tcp
    [[ $port == *:* ]] && outer=${port%%:*} || outer=$((40000 + ${inner%/*}))
    printf '%s -> %s:%s\n' "$inner" 0.0.0.0 "$outer" "$inner" '[::]' "$outer"
  done
}

mount_read_only /usr /bin /lib /lib64 /etc "$node_home"
case $command in
  version) echo 1.47 ;;
  pull | login | image) ;;
  cp) copy "${@: -2}" ;;
  start | logs) load "${*: -1}" ;;
  ps) [[ ! $* =~ id=([^ ]+) ]] || echo "${BASH_REMATCH[1]} Up 1 second" ;;
  inspect) inspect "$@" ;;
  port) load "$1" && list_ports ;;
  rm) load "${*: -1}" && "$bin/rm" "$state/containers/$id" ;;
  network)
    case $1 in
      create) : >"$state/networks/${*: -1}" ;;
      rm) "$bin/rm" "$state/networks/$2" ;;
    esac
    ;;
  build) # -t TAG -f DOCKERFILE CONTEXT
    "$bin/cp" "$4" "$state/images/$2"
    ;;
  run)
    read_options "$@"
    read_image "${rest[0]}"
    start "${image[@]}" "${entry_point[@]}" "${rest[@]:1}"
    ;;
  create)
    container+=("${pulled_image[@]}")
    read_options "$@"
    # Ids count up, so that two runs of a job have the same.
    echo >>"$state/created"
    mapfile created <"$state/created"
    printf -v id 'c0ffee%058d' "${#created[@]}"
    declare -p container workdir ports health_check >"$state/containers/$id"
    echo "$id" >"$state/id-of-$name"
    echo "$id"
    ;;
  exec)
    for id; do [[ $id != c0ffee* ]] || break; done
    load "$id"
    read_options "$@"
    start "${rest[@]:1}"
    ;;
  *) fail "docker: '$command' is not a docker command." ;;
esac
