/* Jacobi relaxation on two flat grids, which are swapped at each step.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
jacobi (int steps, int n, double *grid, double *next)
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          next[i * n + j] = 0.25
                            * (grid[(i - 1) * n + j] + grid[(i + 1) * n + j]
                               + grid[i * n + j - 1] + grid[i * n + j + 1]);
      double *old = grid;
      grid = next;
      next = old;
    }
}

void
benchmark (void)
{
  int steps = bench_value (60), n = bench_size (1000);
  double *grid = IN_OUT (double, n * n, 0, 1);
  double *next = OUTPUT (double, n * n);
  while (bench_repeat ())
    jacobi (steps, n, grid, next);
}
