#!/usr/bin/env bash
# The part of checks.sh that keeps secrets out of reports. Over a pipe it names them, and runnerprobe
# masks them. Into a stored log, as a runner's or a pod's is, it prints them masked.
# shellcheck disable=SC2030,SC2031,SC2154 # Subshells set their own locale; checks.sh sets the other variables.

rp_secret_name='@secret-name@' rp_other_name='@other-name@' rp_shortest='@shortest@'
rp_formats='@formats@'

# Prints an expression for a text as programs print it: quoted for a shell, JSON, an address or XML.
rp_expression() {
  local rp_at rp_char rp_hex
  for ((rp_at = 0; rp_at < ${#1}; rp_at++)); do
    rp_char=${1:rp_at:1}
    case $rp_char in
      [A-Za-z0-9_-]) printf %s "$rp_char" && continue ;;
      \') rp_char="'(\\\\'')?" ;;
      [][\\.*^\$+?\(\){}\|/]) rp_char="[$rp_char]" ;;
    esac
    case $rp_char in '[^]' | '[/]' | '[\]') rp_char=\\${rp_char:1:1} ;; esac
    printf -v rp_hex %02X "'${1:rp_at:1}"
    printf '(\\\\*%s|%%%s|&[a-z]+;)' "$rp_char" "${rp_hex: -2}"
  done
}

# Prints the expressions for a secret, each after a bar: its lines, and its base64 at any offset.
rp_expressions() (
  export LC_ALL=C
  while read -r rp_line; do
    [[ $rp_line == "$1" || $rp_line == *[A-Za-z0-9]* ]] && printf '|' && rp_expression "$rp_line"
  done <<<"$1"
  for rp_pad in '' x xx; do
    rp_line=$(printf %s "$rp_pad$1" | base64 | tr -d '\n')
    [ -z "$rp_pad" ] || rp_line=${rp_line:4}
    rp_line=${rp_line%%=*}
    [ "${#rp_line}" -lt 9 ] || [ "${#rp_line}" -gt 400 ] || { printf '|' && rp_expression "${rp_line%?}"; }
  done
) 2>/dev/null

rp_secret() {
  [[ $1 == *[![:space:]]* && $rp_secrets != *$'\1'"$1"$'\1'* ]] || return 0
  rp_secrets=$rp_secrets$1$'\1'
  if [ -n "$rp_stored" ]; then
    rp_masks=$rp_masks$(rp_expressions "$1")
    printf 's/%s/***/g\n%s' "${rp_masks#|}" "$rp_formats" >"$rp_work/.masks"
  else
    echo '== secret'
    printf %s "$1" | LC_ALL=C rp_quote
  fi
}

# rp_variable NAME VALUE: takes the value for a secret if the name is like one's.
rp_variable() {
  local rp_is=''
  shopt -s nocasematch
  [[ ${#2} -ge $rp_shortest && $1 =~ $rp_secret_name && ! $1=$2 =~ $rp_other_name ]] && rp_is=yes
  shopt -u nocasematch
  [ -z "$rp_is" ] || rp_secret "$2"
}

rp_find_secret_variables() {
  local rp_name
  rp_secrets=$'\1' rp_masks=''
  printf %s "$rp_formats" >"$rp_work/.masks"
  echo '== masking'
  for rp_name in $(compgen -e); do
    rp_variable "$rp_name" "${!rp_name}"
  done
}

# Prints a line for each secret that a step's output may show: "=VALUE" for add-mask or a private key,
# and "NAME=VALUE" for a variable that has a line to itself or is a word of one.
rp_list_secrets() (
  export LC_ALL=C
  rp_prefix='(export|local|readonly|declare -[a-z-]+) '
  rp_output() { for rp_stream in "$rp_file".std*; do rp_no_colour <"$rp_stream" | tr '\r' '\n' && echo; done; }
  rp_output | sed -n -E \
    -e 's/^([[:space:]]*:{2}add-mask:{2}|.*#{2}[[]add-mask])/=/p' \
    -e '/-BEGIN.*PRIVATE KEY/,/-END/s/^[A-Za-z0-9+\/=]{16,}$/=&/p'
  {
    rp_output | sed -n -E -e '/^[A-Z0-9_]+=/p' \
      -e "s/^([+]+ ($rp_prefix)?|$rp_prefix)([A-Za-z0-9_]+=([\"'\$].*|[^ ]+)).*/\\5/p"
    rp_output | sed -n -E "/[A-Z0-9_]=/{s/=[\"']/=/g;p;}" | tr " \t\"'" '[\n*]' |
      sed -n -E 's/^([^=]*[^A-Za-z0-9_=]|[^=]*=)?([A-Z0-9_]+=.{8})/\2/p'
  } | sed -n -E -e h -e 's/=.*//' -e y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/ -e "/$rp_secret_name/{g;p;}"
)

rp_find_secrets() {
  local rp_line rp_value
  while IFS= read -r rp_line; do
    rp_value=${rp_line#*=}
    if [[ $rp_line == =* ]]; then
      rp_value=${rp_value//%0D/$'\r'} rp_value=${rp_value//%0A/$'\n'}
      rp_secret "${rp_value//%25/%}"
      continue
    fi
    case $rp_value in
      \'*\') rp_value=${rp_value:1:${#rp_value}-2} rp_value=${rp_value//\'\\\'\'/\'} ;;
      \"*\") rp_value=$(printf '%s\n' "${rp_value:1:${#rp_value}-2}" | LC_ALL=C sed 's/\\\(["$`\\]\)/\1/g') ;;
    esac
    rp_variable "${rp_line%%=*}" "$rp_value"
  done < <(rp_list_secrets)
}

rp_no_colour() { tr -d '\000' | sed -E $'s#\e[[][0-?]*[ -/]*[@-~]##g'; }

# rp_mask NAME: a filter for a stored log. It lists the lines that it changed in a file of that name.
rp_mask() {
  if [ -n "$rp_stored" ]; then
    rp_no_colour | sed -E -f "$rp_work/.masks" -e 't changed' -e b -e ':changed' -e "w $rp_file.masked.$1"
  else
    cat
  fi
}

# rp_search_unmasked [ID EXPRESSION]...: where the log lacks the real text, looks for the patterns here.
rp_search_unmasked() (
  [ -n "$(cat "$rp_file".masked.* | tail -c 2)" ] || exit 0
  echo '== masked'
  while [ $# -gt 0 ]; do
    rp_expand "$2" >/dev/null
    { cat "$rp_file.stdout"* && echo && cat "$rp_file.stderr"*; } | LC_ALL=C rp_no_colour |
      LC_ALL=C.UTF-8 grep -aqzPi -f <(printf '%s\n' "$rp_text")
    case $? in
      0) echo "== found $1" ;;
      1) echo "== absent $1" ;;
    esac
    shift 2
  done
) 2>/dev/null
