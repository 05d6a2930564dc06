/* A rank-two update, then products with the transpose and with the matrix.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
rank2 (int n, double a[n][n], double u[2][n], double v[2][n], double x[n],
       double y[n], double z[n])
{
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += u[0][i] * v[0][j] + u[1][i] * v[1][j];
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j][i] * x[j];
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      z[i] += a[i][j] * y[j];
}

void
benchmark (void)
{
  int n = bench_size (1900);
  void *a = IN_OUT (double, n * n, -1, 1);
  void *x = INPUT (double, n, -1, 1);
  void *u = INPUT (double, 2 * n, -1, 1);
  void *v = INPUT (double, 2 * n, -1, 1);
  void *y = OUTPUT (double, n);
  void *z = OUTPUT (double, n);
  while (bench_repeat ())
    rank2 (n, a, u, v, x, y, z);
}
