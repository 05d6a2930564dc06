/* y = A' A x, in one pass over A.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
atax (int m, int n, double y[n], double ax[m], double a[m][n], double x[n])
{
  for (int j = 0; j < n; j++)
    y[j] = 0;
  for (int i = 0; i < m; i++)
    {
      ax[i] = 0;
      for (int j = 0; j < n; j++)
        ax[i] += a[i][j] * x[j];
#pragma omp simd
      for (int j = 0; j < n; j++)
        y[j] += a[i][j] * ax[i];
    }
}

void
benchmark (void)
{
  int m = bench_size (1850), n = bench_size (2050);
  void *a = INPUT (double, m * n, -1, 1);
  void *x = INPUT (double, n, -1, 1);
  void *ax = OUTPUT (double, m);
  void *y = OUTPUT (double, n);
  while (bench_repeat ())
    atax (m, n, y, ax, a, x);
}
