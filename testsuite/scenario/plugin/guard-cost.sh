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

# Padding that is executed would count too.
build=(-O2 -fno-align-loops -fno-align-jumps "$INPUTS/small.c" "$INPUTS/small-calls.c")
davit_cc "${build[@]}" -o guarded
plain_cc "${build[@]}" -o plain
kernels=(saxpy matmul jacobi brightest fixed_size)
for kernel in "${kernels[@]}"; do
  check "$kernel: the guard is cheap" is_cheap 1 "$kernel"
done
# Larger calls would earn a compile.
export DAVIT_DEVICE=off
for kernel in "${kernels[@]}"; do
  check "$kernel: the loops are no worse" is_cheap 6 "$kernel"
done
