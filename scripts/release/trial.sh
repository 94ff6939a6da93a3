#!/usr/bin/env bash
# Tries every way of installing, after `npm run release` and one `npm test`. Run it as root on x64 Debian, with debootstrap.
# Arguments go to vitest, as in `-t arm64`. The Debian roots are kept in .cache/trial for the next time.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/.cache/trial

# Makes $work/$1 with the command that follows, unless it is there already.
prepare() {
  local folder=$work/$1
  shift
  [ ! -d "$folder" ] || return 0
  rm -rf --one-file-system "$folder.partial"
  mkdir -p "$folder.partial"
  (cd "$folder.partial" && "$@")
  mv "$folder.partial" "$folder"
}

prepare x64 unshare --mount debootstrap --variant=minbase --include=systemd bookworm .
prepare arm64 debootstrap --variant=minbase --arch=arm64 --foreign bookworm .
# Unpacked and not installed, since installing it registers handlers for foreign binaries with the kernel.
prepare qemu sh -c 'apt-get download qemu-user-static && dpkg-deb --extract ./*.deb .'

export PATH=$PWD/node_modules/.bin:$PATH
vitest=(vitest run --config test/release/trial.config.ts --reporter=verbose --passWithNoTests "$@")
status=0
# The packages must need no network, so they get only a loopback of their own.
unshare --net sh -c 'ip link set lo up && exec "$@"' - "${vitest[@]}" packages || status=$?
"${vitest[@]}" npm.trial || status=$?
exit "$status"
