#!/usr/bin/env bash
# Runs test cases, and prints what each step did. "runnerprobe check" judges that.
# Steps inherit this shell's environment, so every name here starts with rp_.

rp_capture_py='@capture.py@'

# Sets $rp_time, in milliseconds.
rp_now() {
  rp_time=${EPOCHREALTIME//[!0-9]/}
  if [ -n "$rp_time" ]; then rp_time=$((rp_time / 1000)); else rp_time=$((SECONDS * 1000)); fi
}

# Sets $rp_text to $1, with each {{name}} replaced by a captured value or the environment's.
rp_expand() {
  local rp_rest=$1 rp_form='\{\{([A-Za-z0-9_]+)\}\}' rp_word rp_name rp_own
  rp_text=
  while [[ $rp_rest =~ $rp_form ]]; do
    rp_word=${BASH_REMATCH[0]} rp_name=${BASH_REMATCH[1]} rp_own=rp_var_${BASH_REMATCH[1]}
    rp_text=$rp_text${rp_rest%%"$rp_word"*}
    rp_rest=${rp_rest#*"$rp_word"}
    if [ -n "${!rp_own+set}" ]; then
      rp_word=${!rp_own}
    elif [[ $(declare -p "$rp_name" 2>/dev/null) == 'declare -x'* ]]; then
      rp_word=${!rp_name}
    else
      echo "== warning no-value $rp_name"
    fi
    rp_text=$rp_text$rp_word
  done
  rp_text=$rp_text$rp_rest
}

# Keeps 16 MiB of a stream in the file $1, and the last MiB of what follows in $1.rest.
# Steps write to pipes because opening /dev/stderr would empty a file.
rp_keep() {
  exec 4>&-
  (
    trap '' XFSZ
    ulimit -f 16384
    cat >"$1"
  ) || tail -c 1048576 >"$1.rest"
  : # Until here, this shell holds the pipe whose end rp_step waits for.
}

# Prints text behind a bar, so that no line can pass for a marker or a workflow command.
rp_quote() {
  { tr -d '\000' && echo; } | sed -e $'s/\r/␍/g' -e 's/##\[/##␣[/g' -e 's/^/| /'
}

# rp_show STREAM whole|end
rp_show() (
  export LC_ALL=C
  set -o pipefail
  echo "== $1"
  if [ "$2" = whole ]; then
    rp_quote <"$rp_file.$1" || echo '== gap'
    [ ! -e "$rp_file.$1.rest" ] || { echo '== gap' && rp_quote <"$rp_file.$1.rest"; }
  else
    cat "$rp_file.$1"* | tail -c 16384 | rp_quote
  fi
) 2>/dev/null

# Lists the running step's processes: its descendants, and orphans that bear its mark.
rp_tree() {
  local rp_found=" $rp_group " rp_before='' rp_table rp_pid rp_parent
  rp_table=$(grep -laF "RUNNERPROBE_STEP=$rp_file." /proc/[0-9]*/environ)
  rp_found="$rp_found${rp_table//[!0-9]/ } "
  rp_table=$(ps -A -o pid= -o ppid= || cat /proc/[0-9]*/stat | sed 's/ (.*) . \([0-9]*\).*/ \1/')
  while [ "$rp_found" != "$rp_before" ]; do
    rp_before=$rp_found
    while read -r rp_pid rp_parent; do
      [[ $rp_found != *" $rp_parent "* || $rp_found == *" $rp_pid "* ]] || rp_found="$rp_found$rp_pid "
    done <<<"$rp_table"
  done
  echo "$rp_found"
}

# TERM comes first, since that is all that sudo and docker pass on.
# shellcheck disable=SC2046,SC2086 # These are lists of numbers.
rp_end_step() {
  [ -n "$rp_group" ] || return 0
  local rp_all
  rp_all=$(rp_tree)
  kill -TERM -- "-$rp_group" $rp_all
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    kill -0 -- "-$rp_group" || break
    sleep 0.1
  done
  kill -KILL -- "-$rp_group" $rp_all $(rp_tree)
  rp_group=
} 2>/dev/null

# Waits for the step's exit code, for $1 milliseconds at most.
rp_wait() {
  local rp_left=$1 rp_slice
  while [ "$rp_left" -gt 0 ] && [ ! -s "$rp_file.code" ]; do
    rp_slice=1
    [ "$rp_left" -ge 1000 ] || [ "${BASH_VERSINFO[0]}" -lt 4 ] || printf -v rp_slice '0.%03d' "$rp_left"
    read -r -t "$rp_slice" _
    rp_left=$((rp_left - 1000))
    # A dropped ssh connection sends no signal.
    [ -z "$rp_caller" ] || kill -0 "$rp_caller" 2>/dev/null || exit 130
  done
}

# rp_step MILLISECONDS whole|end COMMAND
rp_step() {
  local rp_start
  rm -f "$rp_work"/*
  rp_serial=$((rp_serial + 1))
  rp_file=$rp_work/$rp_serial
  echo '== step'
  rp_expand "$3"
  rp_now
  rp_start=$rp_time
  {
    read -r rp_group
    rp_wait "$1"
    rp_now
    if [ -s "$rp_file.code" ]; then
      read -r rp_code <"$rp_file.code"
      rp_group=
    else
      rp_code=timeout
      rp_end_step
    fi
    # The pipe closes once all output is kept. A server that the step started may hold it open.
    while read -r -t 1 _; do :; done
  } < <(
    exec 2>/dev/null
    exec 4> >(rp_keep "$rp_file.stdout") 5> >(rp_keep "$rp_file.stderr")
    set -m
    RUNNERPROBE_STEP=$rp_file. "$BASH" -c "$rp_text" bash </dev/null >&4 2>&5 4>&- 5>&- &
    set +m
    exec 4>&- 5>&-
    echo "$!"
    wait "$!"
    echo "$?" >"$rp_file.code"
    echo
  )
  [ "$rp_code" = 0 ] || rp_broken=$rp_broken$TEST_ID$'\n'
  rp_show stdout "$2"
  rp_show stderr "$2"
  echo "== exit $rp_code $((rp_time - rp_start))"
}

# rp_capture NAME PATH, from the last step's output.
rp_capture() {
  local rp_value
  [ "$rp_code" = 0 ] || return 0
  rp_expand "$2"
  rp_value=$(python3 -I -S -c "$rp_capture_py" "$rp_file.stdout" "$rp_text" 2>/dev/null </dev/null && echo .)
  case $? in
    0) printf -v "rp_var_$1" %s "${rp_value%.}" ;;
    3) echo "== warning no-json $1" ;;
    4) echo "== warning no-match $1" ;;
    *) echo "== warning no-python $1" ;;
  esac
}

# rp_begin ID DEPENDENCY...: fails where the case must not run.
rp_begin() {
  local rp_index=0 rp_id
  export TEST_ID=$1
  unset "${!rp_var_@}" rp_code
  for rp_id in "${@:2}"; do
    if [[ $rp_broken == *$'\n'"$rp_id"$'\n'* ]]; then
      rp_broken=$rp_broken$TEST_ID$'\n'
      echo "== skip $rp_index"
      return 1
    fi
    rp_index=$((rp_index + 1))
  done
}

# Sets $rp_work to a new private folder, or says what is missing.
rp_prepare() {
  local rp_name
  for rp_name in cat mkdir rm sed sleep tail tr; do
    command -v "$rp_name" >/dev/null || { echo "== lacks $rp_name" && return 1; }
  done
  for rp_name in "${TMPDIR:-/tmp}" /tmp /dev/shm; do
    rp_work=$rp_name/runnerprobe-check.$$.$RANDOM
    ! mkdir -m 700 "$rp_work" 2>/dev/null || return 0
  done
  echo '== lacks temporary-folder'
  return 1
}

# Ctrl-C comes twice, from the terminal and from runnerprobe, so this may be cut short and run again.
rp_clean() {
  trap '' INT TERM HUP PIPE
  rm -rf "$rp_work"
  rp_end_step
}

# rp_main KEYS
rp_main() {
  local rp_key rp_keys rp_transcript
  set +e +u +x +f +C +o pipefail
  rp_broken=$'\n' rp_serial=0 rp_group='' rp_caller=$PPID
  kill -0 "$rp_caller" 2>/dev/null || rp_caller=
  # The machine is seen as the first case finds it. Its transcript ends after the last.
  rp_transcript=$(rp_probe </dev/null)
  echo "${rp_transcript%$'\n'runnerprobe-end}"
  echo '== section checks'
  if rp_prepare; then
    trap rp_clean EXIT
    trap 'rp_clean; exit 130' INT TERM HUP PIPE
    read -r -a rp_keys <<<"$1"
    for rp_key in "${rp_keys[@]}"; do
      declare -F "rp_case_$rp_key" >/dev/null || continue
      echo "== case $rp_key"
      "rp_case_$rp_key"
      echo '== done'
    done
  fi
  echo '== status 0'
  echo 'runnerprobe-end'
}
