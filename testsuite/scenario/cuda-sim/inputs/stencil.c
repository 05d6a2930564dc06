/* A hundred steps of a stencil, between two grids of 64 by 64 doubles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
stencil (int steps, int n, double *grid, double *next)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          next[i * n + j] = (grid[(i - 1) * n + j] + grid[(i + 1) * n + j]
                             + grid[i * n + j - 1] + grid[i * n + j + 1])
                            / 4;
      double *old = grid;
      grid = next;
      next = old;
    }
}

void
benchmark (void)
{
  int n = bench_value (64);
  double *grid = IN_OUT (double, n * n, 0, 1);
  double *next = IN_OUT (double, n * n, 0, 1);
  while (bench_repeat ())
    stencil (bench_value (100), n, grid, next);
}
