# A call that stays on the original path costs at most 40 more instructions.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

command -v callgrind_annotate >/dev/null || skip "valgrind is not installed"
[ -z "${INSTRUMENTED:-}" ] || skip "instrumentation adds instructions"
unset DAVIT_REPORT
calls=1000

# cost PROGRAM SIZE KERNEL: instructions for each call, libdavit's included.
cost() {
  local counts=$1.$2.counts
  # The first call searches the environment, so that must not be the caller's.
  [ -f "$counts" ] || env -i PATH="$PATH" DAVIT_CACHE="$DAVIT_CACHE" \
    ${DAVIT_DEVICE:+DAVIT_DEVICE="$DAVIT_DEVICE"} valgrind --quiet --tool=callgrind \
    --callgrind-out-file="$counts" "./$1" $calls "$2"
  callgrind_annotate --inclusive=yes --auto=no --threshold=100 "$counts" | tr -d , |
    awk -v name=":$3 " -v calls=$calls \
      'index($0, name) && !found++ { print int($1 / calls) } END { exit !found }'
}

is_cheap() {
  local guarded plain
  guarded=$(cost guarded "$@") && plain=$(cost plain "$@") &&
    echo "$guarded instructions against $plain" && [ $((guarded - plain)) -le 40 ]
}

# build COMPILER PROGRAM.  Padding that is executed would count too, and GCC 14
# pads tight loops even under -fno-align-loops.
build() {
  "$1" -O2 -S "$INPUTS/small.c" -o - | sed '/\.p2align/d' >"$2.s"
  "$1" -O2 "$2.s" "$INPUTS/small-calls.c" -o "$2"
}

build davit_cc guarded
build plain_cc plain
kernels=(saxpy matmul jacobi brightest fixed_size)
for kernel in "${kernels[@]}"; do
  check "$kernel: the guard is cheap" is_cheap 1 "$kernel"
done
# Larger calls would earn a compile.
export DAVIT_DEVICE=off
for kernel in "${kernels[@]}"; do
  check "$kernel: the loops are no worse" is_cheap 6 "$kernel"
done
