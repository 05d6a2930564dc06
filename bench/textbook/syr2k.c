/* A symmetric rank-2k update, as dot products of rows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
syr2k (int n, int m, double c[n][n], double a[n][m], double b[n][m])
{
#pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
}

void
benchmark (void)
{
  int n = bench_size (650), m = bench_size (550);
  void *a = INPUT (double, n * m, -1, 1);
  void *b = INPUT (double, n * m, -1, 1);
  void *c = IN_OUT (double, n * n, -1, 1);
  while (bench_repeat ())
    syr2k (n, m, c, a, b);
}
