# What the tests of packaging share.  They install only inside their own roots.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export TARBALL=$BUILD/davit-$VERSION.tar.xz
[ -e "$TARBALL" ] || die "there is no release to test: run make dist"
unset MAKEFLAGS CC CXX CFLAGS CXXFLAGS DAVIT_CACHE DAVIT_REPORT

# make_root FOLDER: a Debian of this machine's release, with nothing added.
make_root() {
  local base=$BUILD/testsuite/clean-root
  [ "$(id -u)" -eq 0 ] || skip "debootstrap needs root"
  need debootstrap debootstrap
  if [ ! -d "$base" ]; then
    rm -rf "$base.new"
    debootstrap --variant=minbase "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" \
      "$base.new" >debootstrap.log
    mv "$base.new" "$base"
  fi
  cp -aT "$base/" "$1"
  echo force-unsafe-io >"$1/etc/dpkg/dpkg.cfg.d/unsafe-io"
}

# with_mounts ROOT COMMAND...: runs COMMAND while ROOT has the kernel's file
# systems, which no other process sees.
with_mounts() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount -t proc proc "$0/proc"
    mount -t sysfs -o ro sysfs "$0/sys"
    mount -t devpts -o ptmxmode=666 devpts "$0/dev/pts"
    exec "$@"' "$@"
}

# inside ROOT SCRIPT: runs that in a shell there, with a fresh environment.
inside() {
  with_mounts "$1" chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin \
    DEBIAN_FRONTEND=noninteractive bash -ec "$2"
}

# step WHAT COMMAND...: a check without which the rest makes no sense.
step() {
  if "${@:2}" >step.log 2>&1; then
    echo "PASS: $1"
  else
    echo "FAIL: $1"
    tail -n 30 step.log | sed 's/^/  | /'
    exit
  fi
}

# manual_block LANGUAGE: the example of tuning.md.
manual_block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/{//!p}" "$SOURCE/doc/tuning.md"; }
