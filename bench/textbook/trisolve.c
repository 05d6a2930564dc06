/* Forward substitution.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
trisolve (int n, double x[n], double lower[n][n], double b[n])
{
  for (int i = 0; i < n; i++)
    {
      x[i] = b[i];
      for (int j = 0; j < i; j++)
        x[i] -= lower[i][j] * x[j];
      x[i] /= lower[i][i];
    }
}

void
benchmark (void)
{
  int n = bench_size (2100);
  double (*lower)[n] = INPUT (double, n * n, 0, 1);
  for (int i = 0; i < n; i++)
    lower[i][i] += n;
  void *b = INPUT (double, n, -1, 1);
  void *x = OUTPUT (double, n);
  while (bench_repeat ())
    trisolve (n, x, lower, b);
}
