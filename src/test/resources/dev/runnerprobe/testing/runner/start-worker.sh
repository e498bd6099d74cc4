#!/usr/bin/env bash
# start-worker.sh SOCAT PORT...
# Runs inside the network namespace. Each port is forwarded to the test through a Unix socket.
set -eu
socat=$1
shift
for port; do
  "$socat" "TCP-LISTEN:$port,bind=127.0.0.1,fork,nodelay" "UNIX-CONNECT:$port.sock" </dev/null &
  printf -v listening ':%04X 00000000:0000 0A' "$port"
  until [[ $(</proc/net/tcp) == *"$listening"* ]]; do kill -0 "$!"; done
done
# The worker takes the numbers of two pipes. It reads its job from the first, and writes nothing.
exec bin/Runner.Worker spawnclient 3 4 3<&0 4> >(read -r _) </dev/null
