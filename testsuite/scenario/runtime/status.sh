# errno and the exception flags are as one thread would leave them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_FORCE=1
davit_cc -O2 "$INPUTS/status.c" -o blind -lm
davit_cc -O2 -DOBSERVES "$INPUTS/status.c" -o observer -lm

KERNEL=powers check "the last errno that libm sets on any thread stays" \
  runs 'cpu threads' ./blind libm
KERNEL=store check "so does one that the loop stores" runs cpu ./blind store

export KERNEL=inverses
check "flags that workers raise reach the caller" \
  runs 'cpu threads variants~observed' ./observer flags
check "verifying adds none" runs 'verified==40' DAVIT_VERIFY=1 ./observer flags
check "such a program's floats stay off the GPU" \
  runs 'cpu cuda_reason==gpu-flags' DAVIT_DEVICE=cuda ./observer flags
check "one that never reads the flags is not held to them" \
  runs 'cpu threads variants!~observed' ./blind plain

# A library that defines no symbol has an empty hash table.
echo 'int idle (void) { return 0; }' >idle.c
echo 'int fetestexcept (int);
      __attribute__ ((constructor)) static void f (void) { fetestexcept (1); }' >late.c
plain_cc -shared -fPIC idle.c -o idle.so
plain_cc -shared -fPIC late.c -o late.so -lm
check "... nor after it loads a library" \
  runs 'cpu threads variants!~observed' ./blind plain ./idle.so
check "... unless that reads them" \
  runs 'cpu threads variants~observed' ./blind plain ./late.so

davit compile --quiet -o shipped observer
check "a shipped cache serves a program that reads them" \
  cold runs 'cpu variants~observed compiles==0' DAVIT_CACHE_PATH=shipped DAVIT_JIT=/nowhere ./observer flags
