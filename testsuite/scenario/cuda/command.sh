# The `davit' command on GPU variants: PTX is shown, and shipped.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

cat >app.c <<'SOURCE'
#include <math.h>
static float x[5000];
__attribute__ ((davit_kernel, noipa)) void
fill (int n, float *p) { for (int i = 0; i < n; i++) p[i] = i * 2; }
__attribute__ ((davit_kernel, noipa)) void
wave (int n, float *p) { for (int i = 0; i < n; i++) p[i] = tgammaf (p[i]); }
int main (void) { fill (5000, x); wave (100, x); return x[4999] != 9998; }
SOURCE
davit_cc -O2 app.c -o app

check "inspect prints PTX" prints '^\.visible \.entry' davit inspect --ptx --kernel fill app
check "... and the launches" prints 'GPU blocks of [0-9]+ threads' davit inspect --cuda --schedule app
check "... or why there are none" prints '\[gpu-call\]' davit inspect --ptx --kernel wave app

export DAVIT_DEVICE=cuda DAVIT_FORCE=1 DAVIT_JIT=/nowhere
env -u DAVIT_JIT davit compile --quiet --cuda -o shipped app
check "shipped PTX runs with no compiler" runs 'fill calls.cuda==1 compiles==0' \
  DAVIT_CACHE_PATH=shipped ./app
check "the report says so" prints 'ran on the GPU \(1 call\)' davit report report.json
env -u DAVIT_JIT ./app
check "... and why not" prints 'on the GPU: .*\[gpu-call\]' davit report report.json
