#!/usr/bin/env bash
# Runs test cases, and prints what each step did. "runnerprobe check" judges that.
# Steps inherit this shell's environment, so every name here starts with rp_.

rp_capture_py='@capture.py@'

# @secrets.sh@

# Sets $rp_time, in milliseconds.
rp_now() {
  rp_time=${EPOCHREALTIME//[!0-9]/}
  if [ -n "$rp_time" ]; then rp_time=$((rp_time / 1000)); else rp_time=$((SECONDS * 1000)); fi
}

# Sets $rp_value to a captured value or the environment's. Fails where the name has neither.
rp_look_up() {
  local rp_own=rp_var_$1
  if [ -n "${!rp_own+set}" ]; then
    rp_value=${!rp_own}
    [ -n "$rp_value" ] || rp_refusal=${rp_refusal:-no-capture $1}
  elif [[ $(declare -p "$1" 2>/dev/null) == 'declare -x'* ]]; then
    rp_value=${!1}
    [ -n "$rp_value" ] || echo "== warning empty-variable $1"
  else
    echo "== warning no-value $1"
    return 1
  fi
}

# rp_as_text NAME QUOTING: changes $rp_value so that bash takes it as text at that place in the command.
# Wherever bash expands variables, the value travels in one.
rp_as_text() {
  local rp_plain='^[A-Za-z0-9_.,:/@+-]*$' rp_variable=RUNNERPROBE_VALUE_${#rp_values[@]}
  case $2 in
    here-document:*)
      [[ $rp_value != "${2#*:}" && ($rp_value != *$'\n'* || $rp_value != *"${2#*:}"*) ]] || rp_refusal="not-text $1"
      return
      ;;
  esac
  ! [[ $rp_value =~ $rp_plain ]] || return 0
  rp_values+=("$rp_variable=$rp_value")
  case $2 in
    none) rp_value="\"\${$rp_variable}\"" ;;
    double) rp_value="\${$rp_variable}" ;;
    single) rp_value="'\"\${$rp_variable}\"'" ;;
    ansi) rp_value="'\"\${$rp_variable}\"\$'" ;;
    *) rp_refusal="not-text $1" ;;
  esac
}

# rp_expand TEXT [QUOTING...]: sets $rp_text, with each {{name}} replaced.
# A command comes with the quoting of each of its names.
rp_expand() {
  local rp_rest=$1 rp_form='\{\{([A-Za-z0-9_]+)\}\}' rp_word rp_name rp_value
  shift
  rp_text=
  while [[ $rp_rest =~ $rp_form ]]; do
    rp_word=${BASH_REMATCH[0]} rp_name=${BASH_REMATCH[1]}
    rp_text=$rp_text${rp_rest%%"$rp_word"*}
    rp_rest=${rp_rest#*"$rp_word"}
    if rp_look_up "$rp_name"; then
      [ $# = 0 ] || rp_as_text "$rp_name" "$1"
      rp_word=$rp_value
    fi
    [ $# = 0 ] || shift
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
  rp_stream=$rp_file.$1
  echo "== $1"
  if [ "$2" = end ]; then
    cat "$rp_stream"* | tail -c 65536 | rp_mask "$1" | tail -c 16384 | rp_quote
  elif [ ! -e "$rp_stream.rest" ]; then
    rp_mask "$1" <"$rp_stream" | rp_quote || echo '== gap'
  else
    # Half a secret would not be masked, so a stored log gets whole lines only.
    sed -e "${rp_stored:+\$d}" "$rp_stream" | rp_mask "$1" | rp_quote
    echo '== gap'
    sed -e "${rp_stored:+1d}" "$rp_stream.rest" | rp_mask "$1.rest" | rp_quote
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

# rp_note quoting QUOTING... | pattern ID EXPRESSION, before a step; rp_note end, after it.
# These lines are no part of a case's key.
rp_note() {
  case $1 in
    quoting) rp_quoting=("${@:2}") ;;
    pattern) rp_patterns+=("$2" "$3") ;;
    end) rp_report_step ;;
  esac
}

# The next step must exit with an error.
rp_expect_error() { rp_wants_error=yes; }

# The next step's patterns use these names.
rp_uses() { rp_used=("$@"); }

# rp_step MILLISECONDS whole|end COMMAND
rp_step() {
  local rp_start rp_name rp_value
  rm -f "$rp_work"/*
  rp_serial=$((rp_serial + 1))
  rp_file=$rp_work/$rp_serial rp_shown=$2 rp_refusal='' rp_values=() rp_passed=''
  echo '== step'
  for rp_name in "${rp_used[@]}"; do
    rp_look_up "$rp_name" || continue
    echo "== value $rp_name"
    printf %s "$rp_value" | LC_ALL=C rp_mask value | LC_ALL=C rp_quote
  done
  rp_expand "$3" "${rp_quoting[@]}"
  if [ -n "$rp_refusal" ]; then
    rp_code="refused $rp_refusal" rp_took=
    return
  fi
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
    for rp_value in "${rp_values[@]}"; do export "${rp_value?}"; done
    set -m
    RUNNERPROBE_STEP=$rp_file. "$BASH" -c "$rp_text" bash </dev/null >&4 2>&5 4>&- 5>&- &
    set +m
    exec 4>&- 5>&-
    echo "$!"
    wait "$!"
    echo "$?" >"$rp_file.code"
    echo
  )
  rp_took=$((rp_time - rp_start))
  case $rp_wants_error:$rp_code in
    yes:0 | yes:timeout) ;;
    yes:* | :0) rp_passed=yes ;;
  esac
}

# Prints the last step's output. Its captures come first, since one may be a secret.
rp_report_step() {
  [ -n "$rp_passed" ] || rp_broken=$rp_broken$TEST_ID$'\n'
  if [ -n "$rp_took" ]; then
    rp_find_secrets
    rp_show stdout "$rp_shown"
    rp_show stderr "$rp_shown"
    rp_search_unmasked "${rp_patterns[@]}"
  fi
  echo "== exit $rp_code $rp_took"
  rp_quoting=() rp_patterns=() rp_used=() rp_wants_error=''
}

# rp_capture NAME PATH, from the last step's output. A miss leaves the name empty.
rp_capture() {
  local rp_found='' rp_refusal='' rp_why=''
  [ -z "$rp_passed" ] || rp_expand "$2"
  if [ -n "$rp_passed" ] && [ -z "$rp_refusal" ]; then
    rp_found=$(python3 -I -S -c "$rp_capture_py" "$rp_file.stdout" "$rp_text" 2>/dev/null </dev/null && echo .)
    case $? in
      0) [[ ${rp_found%.} == *[![:space:]]* ]] || rp_why=empty ;;
      3) rp_why=no-json ;;
      4) rp_why=no-match ;;
      *) rp_why=no-python ;;
    esac
  fi
  [ -z "$rp_why" ] || { echo "== warning $rp_why $1" && rp_found=; }
  printf -v "rp_var_$1" %s "${rp_found%.}"
  rp_variable "$1" "${rp_found%.}"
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

# rp_main KEYS STORED, where STORED is not empty if others can read this output later.
rp_main() {
  local rp_key rp_keys rp_transcript
  set +e +u +x +f +C +o pipefail
  rp_broken=$'\n' rp_serial=0 rp_group='' rp_caller=$PPID rp_stored=$2
  rp_quoting=() rp_patterns=() rp_used=() rp_wants_error=''
  unset RUNNERPROBE_STORED_LOG
  kill -0 "$rp_caller" 2>/dev/null || rp_caller=
  # The machine is seen as the first case finds it. Its transcript ends after the last.
  rp_transcript=$(rp_probe </dev/null)
  echo "${rp_transcript%$'\n'runnerprobe-end}"
  echo '== section checks'
  if rp_prepare; then
    trap rp_clean EXIT
    trap 'rp_clean; exit 130' INT TERM HUP PIPE
    rp_find_secret_variables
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
