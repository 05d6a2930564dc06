# A loop that has no guard because it cannot gain never sees a stale array.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

cat >kernels.c <<'SOURCE'
void bump (int n, unsigned *x) { for (int i = 0; i < n; i++) x[i] += i; }
unsigned digest (int n, const unsigned *x)
{
  unsigned state = 0;
  for (int i = 0; i < n; i++)
    state = state >> 1 ^ state * x[i] ^ x[i];
  return state;
}
SOURCE
cat >main.c <<'SOURCE'
#include <davit.h>
#include <stdio.h>
void bump (int, unsigned *);
unsigned digest (int, const unsigned *), x[1000];
int main (void)
{
  int is_resident = davit_enter_data (x, sizeof x);
  bump (1000, x);
  printf ("%u %d\n", digest (1000, x), is_resident);
}
SOURCE

plain_cc -O2 kernels.c main.c -o plain
read -r expected _ < <(./plain)
export DAVIT_DEVICE=cuda DAVIT_FORCE=1
marked() { davit_cc -O2 -fplugin-arg-davit-kernels='*' "$@" -o marked && ./marked; }

check "with such a loop in another file, the array stays on the host" \
  prints "^$expected 0$" marked kernels.c main.c
check "... and the GPU is still used" reports bump cuda
check "with all loops taken it is resident" \
  prints "^$expected 1$" marked kernels.c main.c -fplugin-arg-davit-all-loops
cat kernels.c main.c >both.c
check "... as it is if that file enters it" prints "^$expected 1$" marked both.c
