# What the scenarios of libdavit share.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_THREADS=3 TMPDIR=$PWD/tmp
mkdir tmp

# For a program that exits during a compile, which LeakSanitizer would wait for.
export EXIT_EARLY=ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

# build PROGRAM FLAGS...: from inputs/PROGRAM.c and the kernel `step'.
build() {
  [ -e step.o ] || davit_cc -O2 -fPIC -c "$INPUTS/step.c" -o step.o
  davit_cc -O2 -D_GNU_SOURCE -pthread "$INPUTS/$1.c" step.o "${@:2}" -o "$1"
}

# runs CONDITIONS [NAME=VALUE]... COMMAND...: true if COMMAND succeeds in
# silence, and the report on `step' meets the list of CONDITIONS.
runs() {
  local conditions output
  read -ra conditions <<<"$1"
  rm -f "$DAVIT_REPORT"
  output=$(RUN_FROM=$PWD env "${@:2}" 2>&1) && [ -z "$output" ] &&
    reports "${KERNEL:-step}" "${conditions[@]}" && return
  echo "$output"
  false
}

# cold COMMAND...: runs COMMAND on an empty cache.
cold() {
  rm -rf "$DAVIT_CACHE" gate gate.reached
  "$@"
}

# Has later compiles copy what the cache holds now.
copy_from_now_on() {
  mv "$DAVIT_CACHE" prepared
  export PREPARED=$PWD/prepared DAVIT_JIT=$INPUTS/copying-compiler
}

# Makes `upgraded', a davit-jit of another date.
upgrade() { cp "$BUILD/davit-jit" upgraded && touch -d 2001-01-01 upgraded; }

# eventually COMMAND...: waits until COMMAND is true.  It gives up only so that
# a hang fails, after 2,000 tries, which take the longer the busier the machine.
eventually() {
  local try
  for ((try = 0; try < 2000; try++)); do
    ! "$@" || return 0
    sleep 0.05
  done
  false
}

is_empty() { [ -z "$(ls -A "$1")" ]; }
has_entry() { compgen -G "$DAVIT_CACHE/*.so" >/dev/null; }

# Nothing but entries and the lock file is left.
is_tidy() {
  is_empty tmp && ! find "$DAVIT_CACHE" -mindepth 1 ! -name lock \
    ! -path "$DAVIT_CACHE/*-????????????????????????????????.so" | grep .
}

# No process that `runs' started is left.  One look could miss a child whose
# parent ends meanwhile.
is_idle() {
  for _ in 1 2; do
    ! grep -Fqsxz "RUN_FROM=$PWD" /proc/[0-9]*/environ || return 1
  done
}

# check_mounted WHAT CONDITIONS SCRIPT: as `runs', in a mount namespace.
check_mounted() {
  if can_unshare -rm mount -t tmpfs none tmp; then
    check "$1" runs "$2" unshare -rm sh -ec "$3"
  else
    unsupported "$1" "it takes root, and a mount namespace"
  fi
}
