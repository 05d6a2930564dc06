/* A seven-point stencil in a cube, two steps at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
heat3d (int steps, int n, double a[n][n][n], double b[n][n][n])
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          for (int k = 1; k < n - 1; k++)
            b[i][j][k]
                = 0.4 * a[i][j][k]
                  + 0.1
                        * (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k]
                           + a[i][j + 1][k] + a[i][j][k - 1] + a[i][j][k + 1]);
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          for (int k = 1; k < n - 1; k++)
            a[i][j][k]
                = 0.4 * b[i][j][k]
                  + 0.1
                        * (b[i - 1][j][k] + b[i + 1][j][k] + b[i][j - 1][k]
                           + b[i][j + 1][k] + b[i][j][k - 1] + b[i][j][k + 1]);
    }
}

void
benchmark (void)
{
  int steps = bench_value (25), n = bench_size (110);
  void *a = IN_OUT (double, n * n * n, 0, 1);
  void *b = IN_OUT (double, n * n * n, 0, 1);
  while (bench_repeat ())
    heat3d (steps, n, a, b);
}
