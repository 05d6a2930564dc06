/* A symmetric rank-k update of a lower triangle.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
syrk (int n, int m, double alpha, double beta, double c[n][n], double a[n][m])
{
#pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j <= i; j++)
        c[i][j] *= beta;
      for (int k = 0; k < m; k++)
        for (int j = 0; j <= i; j++)
          c[i][j] += alpha * a[i][k] * a[j][k];
    }
}

void
benchmark (void)
{
  int n = bench_size (700), m = bench_size (590);
  void *a = INPUT (double, n * m, -1, 1);
  void *c = IN_OUT (double, n * n, -1, 1);
  while (bench_repeat ())
    syrk (n, m, 1.25, 0.75, c, a);
}
