/* The most pairs that a strand of RNA can fold into, by Nussinov's method.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

static int
larger (int a, int b)
{
  return a > b ? a : b;
}

BENCH_KERNEL void
folding (int n, int pairs[n][n], const char *bases)
{
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      {
        int closes = j > i + 1 && bases[i] + bases[j] == 3;
        pairs[i][j] = larger (pairs[i][j - 1], pairs[i + 1][j - 1] + closes);
        for (int k = i; k < j; k++)
          pairs[i][j] = larger (pairs[i][j], pairs[i][k] + pairs[k + 1][j]);
      }
}

void
benchmark (void)
{
  int n = bench_size (900);
  const char *bases = INPUT (char, n, 0, 4);
  void *pairs = OUTPUT (int, n * n);
  while (bench_repeat ())
    folding (n, pairs, bases);
}
