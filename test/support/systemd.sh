#!/bin/bash
# Boots real systemd as process 1 of new namespaces, with only the units in $1/units. Run it under unshare, as root.
# The checkout $2 appears at /opt/gridwarden and the model $3 at /opt/model.gguf. The host's /etc and /var/lib are hidden.
set -eu
umask 022
folder=$1
mount -t tmpfs tmpfs /run
mount -t cgroup2 none /sys/fs/cgroup
ip link set lo up
mkdir /run/checkout /run/test
mount --bind "$2" /run/checkout
mount --bind "$folder" /run/test
touch /run/model.gguf
mount --bind "$3" /run/model.gguf
mkdir /run/modules
mount --bind "$2/node_modules/" /run/modules
cp -a /etc /run/etc
mount --bind /run/etc /etc
for hidden in /opt /var/lib /var/log /var/tmp /tmp; do mount -t tmpfs tmpfs "$hidden"; done
mount -t tmpfs tmpfs /etc/systemd
mkdir -p /opt/gridwarden/{dist,node_modules} /etc/gridwarden /run/none
mount --bind -o ro /run/checkout/dist /opt/gridwarden/dist
mount --bind -o ro /run/modules /opt/gridwarden/node_modules
cp -r /run/checkout/config /opt/gridwarden/
touch /opt/model.gguf
mount --bind -o ro /run/model.gguf /opt/model.gguf
install -m 644 /run/checkout/package.json /opt/gridwarden/
install -m 644 /run/test/site.yaml /etc/gridwarden/
id gridwarden >/dev/null 2>&1 || useradd --system gridwarden
[ -s /etc/machine-id ] || systemd-id128 new >/etc/machine-id
# Without these, systemd would talk to the machine's own console and tune its kernel.
[ ! -e /dev/console ] || mount --bind /dev/null /dev/console
mount --bind -o ro /proc/sys /proc/sys
exec env -i container=test SYSTEMD_UNIT_PATH=/run/test/units SYSTEMD_GENERATOR_PATH=/run/none \
  SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/run/none /lib/systemd/systemd --system --unit=default.target --log-target=journal
