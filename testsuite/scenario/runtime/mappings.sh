# Memory that is mapped twice does not get past the checks for overlap.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build rings
plain_cc -D_GNU_SOURCE -DMAPPER -shared -fPIC "$INPUTS/rings.c" -o mapper.so
davit_cc -O2 -D_GNU_SOURCE -DBORROWS "$INPUTS/rings.c" ./mapper.so -o borrower

export DAVIT_FORCE=1 KERNEL=repeat
check "a ring" runs 'original reason==mapped-twice' ./rings in_ring
check "... stays off the GPU" runs 'original cuda_reason==mapped-twice' \
  DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM" ./rings in_ring
KERNEL=repeat_between check "... reached through a struct" \
  runs 'original reason==mapped-twice' ./rings through_struct
check "two parts of one file are no ring" runs 'cpu threads' ./rings in_other_halves
check "nor is an array beside one" runs 'cpu threads' ./rings beside_ring
check "a ring that comes later" runs 'calls.cpu==1001 reason==mapped-twice' ./rings in_later_ring

unset DAVIT_FORCE
check "... also in small calls" runs 'calls.cpu>0 reason==mapped-twice' ./rings in_later_ring
check "... and with no report" env -u DAVIT_REPORT ./rings in_later_ring
check "a ring that another library has made" \
  runs 'original reason==mapped-twice' ./borrower in_ring
