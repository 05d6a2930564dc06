/* Maxwell's equations on a staggered 2-D grid.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
fdtd (int steps, int m, int n, double ez[m][n], double hx[m][n],
      double hy[m][n], double source[steps])
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 0; i < m; i++)
        for (int j = 0; j < n - 1; j++)
          hx[i][j] -= 0.5 * (ez[i][j + 1] - ez[i][j]);
#pragma omp parallel for
      for (int i = 0; i < m - 1; i++)
        for (int j = 0; j < n; j++)
          hy[i][j] += 0.5 * (ez[i + 1][j] - ez[i][j]);
#pragma omp parallel for
      for (int i = 1; i < m; i++)
        for (int j = 1; j < n; j++)
          ez[i][j]
              += 0.5 * (hy[i][j] - hy[i - 1][j] - hx[i][j] + hx[i][j - 1]);
      for (int j = 0; j < n; j++)
        ez[0][j] = source[t];
    }
}

void
benchmark (void)
{
  int steps = bench_value (45), m = bench_size (900), n = bench_size (1100);
  void *ez = IN_OUT (double, m * n, -1, 1);
  void *source = INPUT (double, steps, -1, 1);
  void *hx = OUTPUT (double, m * n);
  void *hy = OUTPUT (double, m * n);
  while (bench_repeat ())
    fdtd (steps, m, n, ez, hx, hy, source);
}
