#!/bin/bash
# Boots real systemd on a throw-away copy of the file system at $2. Run it under unshare, as root.
# The folder $1 appears at /mnt/test, and the packages $3 at /mnt/node_modules.
set -eu
umask 022
mkdir "$1/scratch"
mount -t tmpfs tmpfs "$1/scratch"
cd "$1/scratch"
mkdir upper work root
mount -t overlay overlay -o "lowerdir=$2,upperdir=$PWD/upper,workdir=$PWD/work" root
cd root
mkdir -p mnt/{test,node_modules,old,none}
mount --bind "$1" mnt/test
[ -z "${3-}" ] || mount --bind -o ro "$3/" mnt/node_modules
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 none sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero full random urandom tty; do cp -a "/dev/$device" dev/; done
# Nothing that the copy has enabled may start, and systemd may not tune the machine's kernel.
for hidden in run etc/systemd/system usr/lib/systemd/system/*.wants; do mount -t tmpfs -o mode=755 tmpfs "$hidden"; done
mount --bind -o ro proc/sys proc/sys
systemd-id128 new >etc/machine-id
ip link set lo up
pivot_root . mnt/old
cd /
umount --lazy /mnt/old
exec env -i container=test SYSTEMD_UNIT_PATH=/mnt/test/units:/etc/systemd/system:/usr/lib/systemd/system \
  SYSTEMD_GENERATOR_PATH=/mnt/none SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/mnt/none \
  /lib/systemd/systemd --system --unit=default.target --log-target=journal
