# Code with checks or counters runs its original loops.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1
cp "$INPUTS/overrun.c" .

davit_cc -O2 --coverage overrun.c -o overrun
./overrun
check "--coverage: the report says why" reports fill original reason==checked
check "--coverage: every iteration is counted" \
  prints '^ +100000:.*The hot line' "${CC/gcc/gcov}" --stdout overrun.c

davit_cc -O2 -pg overrun.c -o overrun
./overrun
check "-pg: the report says why" reports fill original reason==checked

if can_use_asan; then
  davit_cc -O2 "${ASAN_FLAGS[@]}" overrun.c -o overrun
  ./overrun
  check "ASan: the report says why" reports fill original reason==checked
  check "ASan: it sees an overflow" refuses heap-buffer-overflow env ASAN_OPTIONS=verify_asan_link_order=0 ./overrun 1

  davit_cc -O2 "${ASAN_FLAGS[@]}" -fplugin-arg-davit-unchecked overrun.c -o overrun
  ./overrun
  check "ASan: 'unchecked' brings the variant back" reports fill cpu
fi
