# An exact kernel gives one result, from its original loops and from a variant.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

all_ran() {
  for kernel in complex_products pairs axpy quotients zeros folded; do
    reports $kernel cpu || return
  done
}

agrees() {
  davit_cc -fchecking "$@" "$INPUTS/open-results.c" -lm -o marked
  DAVIT_DEVICE=off ./marked >original
  DAVIT_FORCE=1 ./marked >variants
  check "$*: the same bits" diff original variants
  check "$*: variants ran" all_ran
}

agrees -O0
agrees -O2
agrees -O3 -march=native
agrees -O3 -march=native -fcx-limited-range
agrees -O2 -freciprocal-math
agrees -O3 -ffinite-math-only -fno-signed-zeros -fno-math-errno
if [ "$HOSTTYPE" = x86_64 ] && grep -qw fma /proc/cpuinfo; then
  agrees -O2 -DWITH_CLONES
  agrees -O2 -DWITH_TARGET
else
  unsupported "clones and attributes" "this is no x86-64 with FMA"
fi
