/* Diffusion on a plate, with a copy back after each step.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
heat2d (int steps, int n, double u[n][n], double next[n][n])
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          next[i][j] = u[i][j]
                       + 0.2
                             * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1]
                                + u[i][j + 1] - 4 * u[i][j]);
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          u[i][j] = next[i][j];
    }
}

void
benchmark (void)
{
  int steps = bench_value (50), n = bench_size (1100);
  void *u = IN_OUT (double, n * n, 0, 1);
  void *next = OUTPUT (double, n * n);
  while (bench_repeat ())
    heat2d (steps, n, u, next);
}
