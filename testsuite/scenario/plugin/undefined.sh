# What is undefined but common gives the original's result on every CPU.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

# compare FLAG CPU
compare() {
  # Newer versions of GCC have vector forms of their own, with other results.
  plain_cc -O2 -fno-tree-vectorize "$1" "$INPUTS/undefined.c" -lm -o plain
  davit_cc -O2 "$1" "$INPUTS/undefined.c" -lm -o marked
  check "$1, ${2:-this CPU}: the same bits" \
    test "$(./plain)" = "$(DAVIT_CPU=$2 DAVIT_FORCE=1 ./marked)"
  check "$1, ${2:-this CPU}: in lanes" reports float_to_32 vectors
  check "$1, ${2:-this CPU}: shifts too" reports shift cpu
}

compare -O2 ''
compare -march=native ''
if [ "$HOSTTYPE" = x86_64 ]; then
  compare -O2 x86-64
  if grep -qw avx2 /proc/cpuinfo; then compare -O2 x86-64-v3; fi
fi
