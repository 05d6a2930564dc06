/* Implicit diffusion in alternating directions: a tridiagonal solve along each
   row, then each column.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
adi (int steps, int n, double r, double u[n][n], double c[n][n])
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 0; i < n; i++)
        {
          c[i][0] = 0;
          for (int j = 1; j < n - 1; j++)
            {
              c[i][j] = r / (1 + 2 * r - r * c[i][j - 1]);
              u[i][j] = (u[i][j] / r + u[i][j - 1]) * c[i][j];
            }
          for (int j = n - 2; j > 0; j--)
            u[i][j] += c[i][j] * u[i][j + 1];
        }
#pragma omp parallel for
      for (int j = 0; j < n; j++)
        {
          c[0][j] = 0;
          for (int i = 1; i < n - 1; i++)
            {
              c[i][j] = r / (1 + 2 * r - r * c[i - 1][j]);
              u[i][j] = (u[i][j] / r + u[i - 1][j]) * c[i][j];
            }
          for (int i = n - 2; i > 0; i--)
            u[i][j] += c[i][j] * u[i + 1][j];
        }
    }
}

void
benchmark (void)
{
  int steps = bench_value (12), n = bench_size (700);
  void *u = IN_OUT (double, n * n, 0, 1);
  void *c = OUTPUT (double, n * n);
  while (bench_repeat ())
    adi (steps, n, 0.3, u, c);
}
