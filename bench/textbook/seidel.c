/* Gauss-Seidel sweeps, in place.  No loop is parallel as it is written.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
seidel (int sweeps, int n, double u[n][n], double f[n][n])
{
  for (int t = 0; t < sweeps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j]
            = (u[i - 1][j] + u[i][j - 1] + u[i][j + 1] + u[i + 1][j] - f[i][j])
              / 4;
}

void
benchmark (void)
{
  int sweeps = bench_value (30), n = bench_size (1000);
  void *u = IN_OUT (double, n * n, 0, 1);
  void *f = INPUT (double, n * n, -1, 1);
  while (bench_repeat ())
    seidel (sweeps, n, u, f);
}
