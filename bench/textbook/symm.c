/* A symmetric matrix, of which the lower triangle is stored, times a matrix.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
symm (int m, int n, double c[m][n], double a[m][m], double b[m][n])
{
  for (int i = 0; i < m; i++)
#pragma omp parallel for
    for (int j = 0; j < n; j++)
      {
        double below = 0;
        for (int k = 0; k < i; k++)
          {
            c[k][j] += a[i][k] * b[i][j];
            below += a[i][k] * b[k][j];
          }
        c[i][j] += a[i][i] * b[i][j] + below;
      }
}

void
benchmark (void)
{
  int m = bench_size (500), n = bench_size (620);
  void *a = INPUT (double, m * m, -1, 1);
  void *b = INPUT (double, m * n, -1, 1);
  void *c = IN_OUT (double, m * n, -1, 1);
  while (bench_repeat ())
    symm (m, n, c, a, b);
}
