# Part of bin/runnerprobe: builds $jar from the checkout at $root, if it is missing or stale.
# shellcheck shell=bash disable=SC2154

require_maven() {
  local about number='Apache Maven (([0-9]+)\.([0-9]+)\.([0-9]+))' advice='Install Maven 3.6.3 or later.'
  command -v mvn >/dev/null || fail "the jar must be built, but Maven (mvn) was not found. $advice"
  about=$(mvn -B --version 2>&1 </dev/null) || fail "Maven does not start: $about"
  if [[ $about =~ $number ]] && ((BASH_REMATCH[2] * 10000 + BASH_REMATCH[3] * 100 + BASH_REMATCH[4] < 30603)); then
    fail "Maven ${BASH_REMATCH[1]} is too old to build the jar. $advice"
  fi
}

# Folders count too: theirs is the only trace of a deleted file.
stale() {
  [ ! -f "$jar" ] || [ -n "$(find "$root/pom.xml" "$root/src/main" -newer "$jar" -print -quit)" ]
}

# The lock is a link that names its holder, made in one step.
take_lock() {
  local holder told=''
  { mkdir -p "$root/target" && [ -w "$root/target" ]; } 2>/dev/null ||
    fail "the jar must be built, but $root/target cannot be written."
  until ln -s "$$" "$lock" 2>/dev/null; do
    if ! holder=$(readlink "$lock"); then
      ln -s "$$" "$lock" && break
      [ -L "$lock" ] || fail "cannot make $lock. Build the jar with: mvn package"
    elif [ "$holder" != $$ ] && { kill -0 "$holder" 2>/dev/null || [ -d "/proc/$holder" ]; }; then
      [ -n "$told" ] || say "waiting for the build in process $holder (if there is none, delete $lock)"
      told=yes
      sleep 0.2
    elif [ "$(readlink "$lock")" = "$holder" ]; then
      rm -f "$jar" "$lock" # Its holder was killed, and may have left half a jar.
    fi
  done
}

release_lock() {
  if [ -n "$maven" ]; then
    kill "$maven" 2>/dev/null || true
    wait "$maven" 2>/dev/null || true
    rm -f "$jar"
  fi
  rm -f "$lock" "$lock.started"
}

build() {
  require_maven
  say "building $jar; the first build downloads libraries and can take a few minutes"
  # A new file leaves the old one whole for commands that still run from it.
  rm -f "$jar"
  touch "$lock.started"
  (cd "$root" && MAVEN_OPTS="-Djansi.noreset=true -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" exec mvn -B -q -Dquick -DjarOnly -Dmaven.test.skip=true package) >&2 </dev/null &
  maven=$!
  wait "$maven" || fail 'the build failed; see above. It needs a JDK, not only a JRE, and Maven Central.'
  # An edit made during the build must still count as newer.
  touch -r "$lock.started" "$jar"
  maven=''
}

lock=$root/target/build.lock maven=''
if stale || [ -L "$lock" ]; then
  trap 'exit 130' INT TERM HUP
  take_lock
  trap release_lock EXIT
  if stale; then build; fi
  trap - EXIT INT TERM HUP
  release_lock
fi
