# Part of the local action and of the gh extension: takes the release's bundle for the checkout at $root.
# shellcheck shell=bash disable=SC2154

# Sets $version and $platform, and fails where no release has a bundle for this machine.
name_bundle() {
  local pom pattern='<version>([0-9A-Za-z.-]+)</version>'
  [ -f "$root/pom.xml" ] && pom=$(<"$root/pom.xml") && [[ $pom =~ $pattern ]] || return 1
  version=${BASH_REMATCH[1]}
  case $OSTYPE/$HOSTTYPE in
    linux-gnu*/x86_64 | linux/x86_64) platform=linux-x86_64 ;;
    linux-gnu*/aarch64 | linux/aarch64) platform=linux-aarch64 ;;
    darwin*/arm64 | darwin*/aarch64) platform=macos-aarch64 ;;
    darwin*/x86_64) platform=macos-x86_64 ;;
    *) return 1 ;;
  esac
}

# download ADDRESS FILE
download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 20 --speed-limit 1 --speed-time 60 --retry 2 --output "$2" "$1"
  else
    wget --no-verbose --timeout=60 --tries=3 --output-document="$2" "$1"
  fi
}

# fetch_bundle REPOSITORY_ADDRESS FOLDER: leaves the bundle in FOLDER, with FOLDER.complete beside it as in a
# runner's tool cache. It returns 1 where there is none to be had, and 2 for a wrong checksum.
fetch_bundle() (
  local file=runnerprobe-$version-$platform.tar.gz release=${RUNNERPROBE_RELEASES:-$1/releases/download}/v$version
  local draft said wanted='' sum name found
  mkdir -p "${2%/*}" && draft=$(mktemp -d "$2.XXXXXX") || exit 1
  trap 'rm -rf "$draft"' EXIT
  trap 'exit 130' INT TERM HUP
  if ! said=$(download "$release/SHA256SUMS" "$draft/sums" 2>&1); then
    echo "runnerprobe: no release $version was found, so it is built here (${said##*$'\n'})" >&2
    exit 1
  fi
  while read -r sum name; do [ "${name#\*}" != "$file" ] || wanted=$sum; done <"$draft/sums"
  if [ -z "$wanted" ] || ! download "$release/$file" "$draft/$file"; then
    echo "runnerprobe: $file could not be had from the release, so it is built here" >&2
    exit 1
  fi
  found=$(sha256sum <"$draft/$file" 2>/dev/null || shasum -a 256 <"$draft/$file")
  if [ "${found%% *}" != "$wanted" ]; then
    echo "runnerprobe: $file does not have the checksum that its release lists, so it is not used." >&2
    exit 2
  fi
  mkdir "$draft/${2##*/}" && tar -xzf "$draft/$file" -C "$draft/${2##*/}" --strip-components 1 --no-same-owner || exit 1
  if ! "$draft/${2##*/}/runtime/bin/java" -version 2>/dev/null; then
    echo "runnerprobe: $file does not start on this machine, so it is built here" >&2
    exit 1
  fi
  # One rename, which fails where another job was quicker.
  mv "$draft/${2##*/}" "${2%/*}/" 2>/dev/null || [ -x "$2/bin/runnerprobe" ] || exit 1
  : >"$2.complete"
)
