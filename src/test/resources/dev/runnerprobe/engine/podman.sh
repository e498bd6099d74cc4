#!/usr/bin/env bash
# podman.sh PODMAN STAND_IN ARGUMENT...
# The real podman starts nothing. It has no network, and can write only to this script's folder.
set -euo pipefail
folder=${0%/*} podman=$1 stand_in=$2
shift 2

real() {
  CONTAINERS_CONF=$folder/containers.conf TMPDIR=$folder bwrap --unshare-net --ro-bind / / \
    --dev /dev --tmpfs /run --tmpfs /var/lib --bind "$folder" "$folder" \
    "$podman" --root "$folder/root" --runroot /run/podman --storage-driver vfs "$@"
}

if [[ ! -d $folder/networks ]]; then
  mkdir "$folder/networks"
  cat >"$folder/containers.conf" <<END
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
pull_policy = "never"
[network]
network_backend = "cni"
network_config_dir = "$folder/networks"
END
  tar -cf "$folder/image.tar" -C "$folder" containers.conf
  real import --quiet --change CMD=serve "$folder/image.tar" localhost/home-made >/dev/null
fi

case "$1 ${2:-}" in
  'network create')
    name=${*: -1}
    printf '{"cniVersion": "0.4.0", "name": "%s", "plugins": [{"type": "bridge"}]}' "$name" \
      >"$folder/networks/$name.conflist"
    ;;
  create\ *)
    id=$(real "$@")
    real inspect "$id" | jq '.[0]' >>"$folder/created"
    real rm "$id" >/dev/null
    ;;
esac
exec "$stand_in" "$@"
