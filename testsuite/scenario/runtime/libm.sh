# A routine stands only for the very function that it was lifted from.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

grep -qw avx2 /proc/cpuinfo || skip "routines need AVX2"
cat >app.c <<'SOURCE'
#include <math.h>
#include <stdio.h>
static float x[5000], y[5000];
__attribute__ ((davit_kernel, noipa)) void
bell (int n) { for (int i = 0; i < n; i++) y[i] = expf (x[i]) * cosf (x[i]); }
int main (void) {
  for (int i = 0; i < 5000; i++) x[i] = i * 0.0123f - 30;
  bell (5000);
  return fwrite (y, sizeof y, 1, stdout) != 1;
}
SOURCE
echo 'float expf (float x) { return x + 1; }' >other.c
plain_cc -O2 -shared -fPIC other.c -o other.so
plain_cc -O2 app.c -o plain
davit_cc -O2 app.c -o app
export DAVIT_FORCE=1

# agrees CONDITIONS [NAME=VALUE...]
agrees() {
  # shellcheck disable=SC2086
  cmp <(env "${@:2}" ./plain) <(env "${@:2}" ./app) && reports bell cpu $1
}

check "the calls get lanes" agrees 'vectors compiles==1'
check "the cache serves the next run" agrees 'vectors compiles==0'
check "a preloaded function is called" agrees '' LD_PRELOAD="$PWD/other.so"
check "another build of libm's functions has a variant of its own" \
  agrees compiles==1 GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2
